#include "tensor/compare.h"

#include "base/text.h"
#include "tensor/compare_elements.h"

/* Without this limit, comparing a long row with a long column would take hours. */
#define MOST_BROADCAST_ELEMENTS ((guint64)1 << 28)

typedef struct {
    const Tolerances *tolerances;
    Comparison *result;
    GString *place; /* "output_1[0]" */
} Judge;

const char *mismatch_name(Mismatch mismatch)
{
    static const char *const names[] = {NULL, "count", "dtype", "shape", "value"};
    return names[mismatch];
}

/* Keeps the first mismatch of the earliest kind. */
G_GNUC_PRINTF(3, 4) static void record(Judge *judge, Mismatch mismatch, const char *format, ...)
{
    Comparison *result = judge->result;
    if (result->mismatch && result->mismatch <= mismatch)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(result->description);
    result->description = g_strconcat(judge->place->str, judge->place->len ? ": " : "", text, NULL);
    result->mismatch = mismatch;
}

static bool has_same_shape(const Tensor *first, const Tensor *second)
{
    if (first->rank != second->rank)
        return false;
    for (guint axis = 0; axis < first->rank; axis++)
        if (first->dims[axis] != second->dims[axis])
            return false;
    return true;
}

/* What to add to "the shape is A, expected B"; NULL if the shapes will do. */
static const char *shape_fault(const Tensor *expected, const Tensor *actual, bool ignore_shape,
                               Broadcast *shape)
{
    bool broadcasts = compare_broadcast(expected, actual, shape);
    if (has_same_shape(expected, actual))
        return NULL;
    if (!ignore_shape)
        return "";
    if (!broadcasts)
        return ", and they do not broadcast";
    if ((expected->count == 0) != (actual->count == 0))
        return ", and only one of them has elements";
    if (shape->count > MAX(MOST_BROADCAST_ELEMENTS, MAX(expected->count, actual->count)))
        return ", and they broadcast to too many elements";
    return NULL;
}

static void judge_elements(Judge *judge, const Tensor *expected, const Tensor *actual, const Broadcast *shape)
{
    Differences found = compare_elements(expected, actual, shape, judge->tolerances);
    judge->result->elements += shape->count;
    judge->result->differing += found.count;
    if (!shape->count)
        judge->result->empty++;
    if (!found.count || (double)found.count / (double)shape->count <= judge->tolerances->mismatch_fraction)
        return;
    g_autofree char *position = tensor_format_dims(found.worst_at, shape->rank);
    g_autofree char *wanted = tensor_format_element(expected, found.expected_index);
    g_autofree char *got = tensor_format_element(actual, found.actual_index);
    record(judge, MISMATCH_VALUE,
           "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " %s %s; the worst, at %s, is %s, expected %s",
           found.count, shape->count, text_plural(shape->count, "element", "elements"),
           text_plural(found.count, "differs", "differ"), position, got, wanted);
}

static void judge_tensors(Judge *judge, const Tensor *expected, const Tensor *actual)
{
    if (expected->type != actual->type && !judge->tolerances->ignore_dtype) {
        record(judge, MISMATCH_DTYPE, "the dtype is %s, expected %s", element_name(actual->type),
               element_name(expected->type));
        return;
    }
    Broadcast shape;
    const char *fault = shape_fault(expected, actual, judge->tolerances->ignore_shape, &shape);
    if (!fault) {
        judge_elements(judge, expected, actual, &shape);
        return;
    }
    g_autofree char *wanted = tensor_format_dims(expected->dims, expected->rank);
    g_autofree char *got = tensor_format_dims(actual->dims, actual->rank);
    record(judge, MISMATCH_SHAPE, "the shape is %s, expected %s%s", got, wanted, fault);
}

static const Value *unwrap(const Value *value)
{
    while (value->kind == VALUE_OPTIONAL && value->items->len)
        value = value->items->pdata[0];
    return value;
}

static const char *phrase_unwrapped(const Value *value)
{
    return value->kind == VALUE_OPTIONAL ? "an empty optional" : value_kind_phrase(value->kind);
}

static void judge_pair(Judge *judge, const Value *expected, const Value *actual)
{
    expected = unwrap(expected);
    actual = unwrap(actual);
    if (expected->kind != actual->kind) {
        bool is_absent = expected->kind == VALUE_OPTIONAL || actual->kind == VALUE_OPTIONAL;
        record(judge, is_absent ? MISMATCH_COUNT : MISMATCH_DTYPE, "it is %s, expected %s",
               phrase_unwrapped(actual), phrase_unwrapped(expected));
    } else if (expected->kind == VALUE_TENSOR) {
        judge_tensors(judge, expected->tensor, actual->tensor);
    } else if (expected->items->len != actual->items->len) {
        record(judge, MISMATCH_COUNT, "the sequence has %u %s, expected %u", actual->items->len,
               text_plural(actual->items->len, "item", "items"), expected->items->len);
    } else {
        if (!expected->items->len)
            judge->result->empty++;
        size_t place_length = judge->place->len;
        for (guint i = 0; i < expected->items->len; i++) {
            g_string_append_printf(judge->place, "[%u]", i);
            judge_pair(judge, expected->items->pdata[i], actual->items->pdata[i]);
            g_string_truncate(judge->place, place_length);
        }
    }
}

static GHashTable *index_by_name(const GPtrArray *values)
{
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < values->len; i++) {
        Value *value = values->pdata[i];
        if (value->name)
            g_hash_table_insert(index, value->name, value);
    }
    return index;
}

static const char *first_unpaired(const GPtrArray *values, GHashTable *others)
{
    for (guint i = 0; i < values->len; i++) {
        const Value *value = values->pdata[i];
        if (value->name && !g_hash_table_contains(others, value->name))
            return value->name;
    }
    return NULL;
}

static void judge_lists(Judge *judge, const GPtrArray *expected, const GPtrArray *actual)
{
    g_autoptr(GHashTable) expected_names = index_by_name(expected);
    g_autoptr(GHashTable) actual_names = index_by_name(actual);
    const char *missing = first_unpaired(expected, actual_names);
    const char *extra = first_unpaired(actual, expected_names);
    if (missing || extra || expected->len != actual->len) {
        g_autoptr(GString) which = g_string_new(NULL);
        if (missing)
            g_string_append_printf(which, "; %s is missing", missing);
        if (extra)
            g_string_append_printf(which, "; %s is not expected", extra);
        record(judge, MISMATCH_COUNT, "there %s %u %s, expected %u%s", text_plural(actual->len, "is", "are"),
               actual->len, text_plural(actual->len, "output", "outputs"), expected->len, which->str);
        return;
    }
    for (guint i = 0; i < expected->len; i++) {
        const Value *value = expected->pdata[i];
        g_string_assign(judge->place, text_or(value->name, ""));
        const Value *partner = actual->pdata[i];
        if (value->name)
            partner = g_hash_table_lookup(actual_names, value->name);
        judge_pair(judge, value, partner);
    }
}

static char *describe_match(const Comparison *result)
{
    if (!result->elements)
        return g_strdup("no elements were compared: both sides are empty");
    GString *text = g_string_new(NULL);
    if (result->differing)
        g_string_printf(text, "%" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " elements %s, which is allowed",
                        result->differing, result->elements,
                        text_plural(result->differing, "differs", "differ"));
    else
        g_string_printf(text, "%" G_GUINT64_FORMAT " %s", result->elements,
                        text_plural(result->elements, "element agrees", "elements agree"));
    if (result->empty)
        g_string_append_printf(text, "; %u %s no elements to compare", result->empty,
                               text_plural(result->empty, "value has", "values have"));
    return g_string_free(text, FALSE);
}

Comparison *compare_values(const GPtrArray *expected, const GPtrArray *actual, const Tolerances *tolerances)
{
    g_autoptr(GString) place = g_string_new(NULL);
    Judge judge = {.tolerances = tolerances, .result = g_new0(Comparison, 1), .place = place};
    judge_lists(&judge, expected, actual);
    if (!judge.result->mismatch)
        judge.result->description = describe_match(judge.result);
    return judge.result;
}

void comparison_free(Comparison *comparison)
{
    if (comparison)
        g_free(comparison->description);
    g_free(comparison);
}
