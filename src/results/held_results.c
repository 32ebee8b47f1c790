#include "results/held_results.h"

#include "base/queue.h"
#include "base/text.h"

enum { MOST_BYTES_IN_MEMORY = 1024 * 1024 };

/* A line of the overflow has these fields, and then the key and the value of each facet. */
enum {
    FIELD_OUTCOME,
    FIELD_MARKS,
    FIELD_DURATION,
    FIELD_SUITE,
    FIELD_NAME,
    FIELD_MESSAGE,
    FIELD_TEXT,
    FIELD_COUNT
};

struct HeldResults {
    GArray *results;
    GStringChunk *strings;
    size_t bytes;
    Queue *overflow; /* the later results, or NULL */
    unsigned pass_marks, instant_pass_marks;
};

static void result_clear(void *result)
{
    facets_free((Facets *)((Result *)result)->facets);
}

HeldResults *held_results_new(void)
{
    HeldResults *held = g_new0(HeldResults, 1);
    held->results = g_array_new(FALSE, FALSE, sizeof(Result));
    held->strings = g_string_chunk_new(1024);
    g_array_set_clear_func(held->results, result_clear);
    return held;
}

void held_results_free(HeldResults *held)
{
    g_array_unref(held->results);
    g_string_chunk_free(held->strings);
    g_clear_pointer(&held->overflow, queue_free);
    g_free(held);
}

static const char *keep(HeldResults *held, const char *text)
{
    if (text_is_empty(text))
        return "";
    held->bytes += strlen(text);
    return g_string_chunk_insert(held->strings, text);
}

static void add_to_memory(HeldResults *held, const Result *result)
{
    Result kept = *result;
    kept.test = (Test){.suite = keep(held, result->test.suite), .name = keep(held, result->test.name)};
    kept.message = keep(held, result->message);
    kept.text = keep(held, result->text);
    kept.facets = facets_is_empty(result->facets) ? NULL : facets_copy(result->facets);
    FACETS_EACH (facet, kept.facets)
        held->bytes += strlen(facet.key) + strlen(facet.value);
    held->bytes += sizeof kept;
    g_array_append_val(held->results, kept);
}

static void append_field(GString *line, const char *text)
{
    g_autofree char *escaped = g_strescape(text_or(text, ""), NULL);
    g_string_append_c(line, '\t');
    g_string_append(line, escaped);
}

static bool add_to_overflow(HeldResults *held, const Result *result, GError **error)
{
    char duration[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%d\t%u", (int)result->outcome, result->marks);
    append_field(line, g_ascii_dtostr(duration, sizeof duration, result->duration));
    append_field(line, result->test.suite);
    append_field(line, result->test.name);
    append_field(line, result->message);
    append_field(line, result->text);
    FACETS_EACH (facet, result->facets) {
        append_field(line, facet.key);
        append_field(line, facet.value);
    }
    if (!held->overflow)
        held->overflow = queue_new();
    return queue_push(held->overflow, line->str, error);
}

bool held_results_add(HeldResults *held, const Result *result, GError **error)
{
    if (held->bytes > MOST_BYTES_IN_MEMORY)
        return add_to_overflow(held, result, error);
    add_to_memory(held, result);
    return true;
}

void held_results_mark_passes(HeldResults *held, unsigned marks)
{
    held->pass_marks |= marks;
}

void held_results_mark_instant_passes(HeldResults *held, unsigned marks)
{
    held->instant_pass_marks |= marks;
}

static bool emit(const HeldResults *held, Result result, ResultReader *reader, GError **error)
{
    if (result.outcome == OUTCOME_PASS)
        result.marks |= held->pass_marks;
    if (result.outcome == OUTCOME_PASS && result.duration <= 0)
        result.marks |= held->instant_pass_marks;
    return reader_emit(reader, &result, error);
}

static GPtrArray *split_fields(const char *line)
{
    g_auto(GStrv) escaped = g_strsplit_set(line, "\t\n", -1);
    GPtrArray *fields = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; escaped[i]; i++)
        g_ptr_array_add(fields, g_strcompress(escaped[i]));
    return fields;
}

static bool emit_line(const HeldResults *held, const char *line, ResultReader *reader, GError **error)
{
    g_autoptr(GPtrArray) split = split_fields(line);
    char **fields = (char **)split->pdata;
    if (split->len < FIELD_COUNT)
        return fail(error, "a temporary file was cut short");
    g_autoptr(Facets) facets = facets_new();
    for (guint i = FIELD_COUNT; i + 1 < split->len; i += 2)
        facets_add(facets, fields[i], fields[i + 1]);
    Result result = {
        .test = {.suite = fields[FIELD_SUITE], .name = fields[FIELD_NAME]},
        .outcome = (Outcome)g_ascii_strtoull(fields[FIELD_OUTCOME], NULL, 10),
        .marks = (unsigned)g_ascii_strtoull(fields[FIELD_MARKS], NULL, 10),
        .duration = g_ascii_strtod(fields[FIELD_DURATION], NULL),
        .message = fields[FIELD_MESSAGE],
        .text = fields[FIELD_TEXT],
        .facets = facets,
    };
    return emit(held, result, reader, error);
}

static bool release_overflow(HeldResults *held, ResultReader *reader, GError **error)
{
    g_autoptr(Queue) overflow = g_steal_pointer(&held->overflow);
    if (!overflow)
        return true;
    for (const char *line; (line = queue_pop(overflow));)
        if (!emit_line(held, line, reader, error))
            return false;
    return queue_reset(overflow, error);
}

bool held_results_release(HeldResults *held, ResultReader *reader, GError **error)
{
    for (guint i = 0; i < held->results->len; i++)
        if (!emit(held, g_array_index(held->results, Result, i), reader, error))
            return false;
    if (!release_overflow(held, reader, error))
        return false;
    g_array_set_size(held->results, 0);
    g_string_chunk_clear(held->strings);
    *held = (HeldResults){.results = held->results, .strings = held->strings};
    return true;
}
