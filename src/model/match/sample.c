#include "model/match/sample.h"

#include "base/text.h"
#include "model/match/printed_items.h"
#include "model/match/printed_tensor.h"

enum {
    MOST_ELEMENTS = 16,
    MOST_DEPTH = 3,
    MOST_VALUE_CHARACTERS = 120,
    /* pytest cuts a longer text to this length, with "..." at this place. */
    PYTEST_MOST_CHARACTERS = 240,
    PYTEST_CUT_AT = 118,
};

char *sample_unquote(const char *text)
{
    char quote = text[0];
    GString *value = g_string_new(NULL);
    for (const char *at = text + 1; *at && *at != quote; at++) {
        if (at[0] == '\\' && at[1] == 'n') {
            g_string_append_c(value, '\n');
            at++;
        } else if (at[0] == '\\' && (at[1] == '\\' || printed_is_quote(at[1]))) {
            g_string_append_c(value, at[1]);
            at++;
        } else {
            g_string_append_c(value, at[0]);
        }
    }
    return g_string_free(value, FALSE);
}

static void add_part(Facets *facets, const char *key, const char *part, const char *value)
{
    g_autofree char *dotted = g_strconcat(key, ".", part, NULL);
    facets_add(facets, dotted, value);
}

static void add_count(Facets *facets, const char *key, const char *part, guint64 count)
{
    g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, count);
    add_part(facets, key, part, digits);
}

static void add_shape(Facets *facets, const char *key, GPtrArray *sizes)
{
    g_autofree char *joined = g_strjoinv(", ", (char **)sizes->pdata);
    g_autofree char *written = g_strdup_printf("[%s]", joined);
    add_part(facets, key, "shape", written);
    guint64 elements = 1;
    for (guint i = 0; i < sizes->len; i++) {
        g_autofree char *part = g_strdup_printf("shape.%u", i);
        add_part(facets, key, part, sizes->pdata[i]);
        g_autofree char *from_end = g_strdup_printf("shape.-%u", sizes->len - i);
        if (sizes->len - i <= SAMPLE_MOST_FROM_END)
            add_part(facets, key, from_end, sizes->pdata[i]);
        elements *= g_ascii_strtoull(sizes->pdata[i], NULL, 10);
    }
    add_count(facets, key, "numel", elements);
}

static void add_tensor(Facets *facets, const char *key, const char *text)
{
    g_auto(PrintedTensor) tensor = printed_tensor_read(text);
    bool has_shape = tensor.sizes && !tensor.is_abridged;
    if (tensor.dtype)
        add_part(facets, key, "dtype", tensor.dtype);
    if (tensor.sizes)
        add_count(facets, key, "rank", tensor.sizes->len);
    if (has_shape)
        add_shape(facets, key, tensor.sizes);
    if (!tensor.dtype || !has_shape)
        facets_add(facets, UNREAD_KEY, key);
}

/* NULL if the text does not tell. */
static const char *type_of(const char *text)
{
    static const char *const tensors[] = {"Tensor<", "'Tensor<", "tensor(", NULL};
    char *end;
    g_ascii_strtod(text, &end);
    if (*text && !*end)
        return text[strspn(text, "-" G_CSET_DIGITS)] ? "float" : "int";
    if (text_starts_with_any(text, tensors))
        return "tensor";
    if (g_str_equal(text, "True") || g_str_equal(text, "False"))
        return "bool";
    if (g_str_equal(text, "None"))
        return "none";
    if (*text == '(' && g_str_has_suffix(text, "j)"))
        return "complex";
    if (g_str_has_prefix(text, "torch.") && !strchr(text, '('))
        return "constant";
    switch (*text) {
    case '\'':
    case '"': return "str";
    case '(': return "tuple";
    case '[': return "list";
    case '{': return "dict";
    default: return NULL;
    }
}

static char *plain_value(const char *text)
{
    const char *type = text_or(type_of(text), "");
    if (g_str_equal(type, "tensor"))
        return g_strdup(type);
    if (g_str_equal(type, "bool") || g_str_equal(type, "none"))
        return g_ascii_strdown(text, -1);
    if (printed_is_quote(*text))
        return sample_unquote(text);
    /* The values inside a tensor are random, and would make each run's samples new ones. */
    if (strstr(text, "ensor"))
        return g_strdup(text_or(type, "object"));
    return text_summary(text, MOST_VALUE_CHARACTERS);
}

static void add_argument(Facets *facets, const char *key, const char *text, int depth);

/* An item of a dict, such as `'dim': 1`, goes by its name if that is a string. */
static void add_dict_item(Facets *facets, const char *key, const char *item, guint position, int depth)
{
    const char *colon = printed_find_item_end(item, ':');
    g_autofree char *name = NULL;
    if (*colon && printed_is_quote(*item))
        name = sample_unquote(item);
    else
        name = g_strdup_printf("%u", position);
    const char *value = item;
    if (*colon)
        value = colon + 1 + strspn(colon + 1, " ");
    g_autofree char *dotted = g_strconcat(key, ".", name, NULL);
    add_argument(facets, dotted, value, depth);
}

static void add_list_item(Facets *facets, const char *key, const char *item, guint position, int depth)
{
    g_autofree char *dotted = g_strdup_printf("%s.%u", key, position);
    add_argument(facets, dotted, item, depth);
}

/* Adds the items from `first` on, as key.0, key.1 or, for a dict, by their names. */
static void add_items(Facets *facets, const char *key, const char *text, guint first, int depth)
{
    bool whole = false;
    g_autoptr(GPtrArray) items =
        printed_is_opening_bracket(*text) ? printed_split_items(text, &whole) : g_ptr_array_new();
    for (guint i = first; i < MIN(items->len, MOST_ELEMENTS) && depth < MOST_DEPTH; i++) {
        if (*text == '{')
            add_dict_item(facets, key, items->pdata[i], i - first, depth + 1);
        else
            add_list_item(facets, key, items->pdata[i], i - first, depth + 1);
    }
    guint from_end = whole && g_str_equal(key, "args") ? SAMPLE_MOST_FROM_END : 0;
    for (guint back = 1; back <= from_end && first + back <= items->len; back++) {
        g_autofree char *dotted = g_strdup_printf("args.-%u", back);
        add_argument(facets, dotted, items->pdata[items->len - back], depth + 1);
    }
    /* An argument that is itself called `len` keeps the name. */
    g_autofree char *length_key = g_strconcat(key, ".len", NULL);
    if (whole && items->len >= first && !facets_get(facets, length_key))
        add_count(facets, key, "len", items->len - first);
    if (!whole || items->len > MOST_ELEMENTS || depth >= MOST_DEPTH)
        facets_add(facets, UNREAD_KEY, key);
}

static void add_argument(Facets *facets, const char *key, const char *text, int depth)
{
    const char *type = type_of(text);
    g_autofree char *value = plain_value(text);
    facets_add(facets, key, value);
    if (!type) {
        facets_add(facets, UNREAD_KEY, key);
        return;
    }
    if (!g_str_equal(type, "dict"))
        add_part(facets, key, "type", type);
    if (g_str_equal(type, "tensor"))
        add_tensor(facets, key, printed_is_quote(*text) ? text + 1 : text);
    else if (printed_is_opening_bracket(*text) && !g_str_equal(type, "complex"))
        add_items(facets, key, text, 0, depth);
}

/* pytest prints a parameter once or twice over, and cuts out the middle of a long one. */
static char *unwrap(Json *parameter, bool *was_cut)
{
    char *text = g_strdup(parameter ? json_object_get_string(parameter) : "None");
    *was_cut = g_utf8_strlen(text, -1) == PYTEST_MOST_CHARACTERS &&
               g_str_has_prefix(g_utf8_offset_to_pointer(text, PYTEST_CUT_AT), "...");
    if (*was_cut)
        *g_utf8_offset_to_pointer(text, PYTEST_CUT_AT) = '\0';
    while (printed_is_quote(*text)) {
        char *inner = sample_unquote(text);
        g_free(text);
        text = inner;
    }
    return text;
}

/* The start of a sequence still tells its type, and its first items. "(1+2j" has no comma. */
static void add_cut_input(Facets *facets, const char *text)
{
    bool is_list = *text == '[';
    if (!is_list && !(*text == '(' && strchr(text, ','))) {
        facets_add(facets, UNREAD_KEY, "input");
        return;
    }
    add_part(facets, "input", "type", is_list ? "list" : "tuple");
    add_items(facets, "input", text, 0, 1);
}

static void add_inputs(Facets *facets, const char *text)
{
    bool whole;
    g_autoptr(GPtrArray) items = NULL;
    if (*text == '(' || *text == '[')
        items = printed_split_items(text, &whole);
    if (items && items->len > 0)
        add_argument(facets, "input", items->pdata[0], 1);
    else if (items && !whole)
        add_cut_input(facets, text + 1);
    else
        facets_add(facets, UNREAD_KEY, "input");
    add_items(facets, "args", text, 1, 0);
}

void sample_add_parameters(Facets *facets, Json *parameters)
{
    if (!json_is_object(parameters))
        return;
    json_object_object_foreach (parameters, name, parameter) {
        bool was_cut;
        g_autofree char *text = unwrap(parameter, &was_cut);
        g_autofree char *keyword = g_strconcat("kwargs.", name, NULL);
        const char *key = g_str_equal(name, "sample_num") ? "sample" : name;
        if (g_str_equal(key, "inputs")) {
            add_inputs(facets, text);
        } else if (g_str_equal(key, "args") || g_str_equal(key, "kwargs")) {
            add_items(facets, key, text, 0, 0);
        } else if (was_cut) {
            facets_add(facets, UNREAD_KEY, key);
            facets_add(facets, UNREAD_KEY, keyword);
        } else if (g_str_equal(key, "input")) {
            add_argument(facets, key, text, 1);
        } else {
            g_autofree char *value = plain_value(text);
            /* An argument called `strict` does not say that the check was strict. */
            if (!facet_key_is_built_in(key) && !g_str_equal(key, "strict"))
                facets_add(facets, key, value);
            if (!json_has(parameters, "kwargs") && !g_str_equal(key, "sample"))
                facets_add(facets, keyword, value);
        }
    }
}

void sample_add_label(Facets *facets, const char *label, guint index)
{
    g_autofree char *number = g_strdup_printf("%u", index);
    if (!facets_get(facets, "sample"))
        facets_add(facets, "sample", text_or(label, number));
}

bool sample_is_unread(const Facets *facets, const char *key)
{
    FACETS_EACH (facet, facets) {
        if (!g_str_equal(facet.key, UNREAD_KEY) || !g_str_has_prefix(key, facet.value))
            continue;
        char next = key[strlen(facet.value)];
        if (next == '\0' || next == '.')
            return true;
    }
    return false;
}
