#include "registry/description_load.h"

#include "model/match/condition.h"
#include "registry/list_part_load.h"
#include "registry/list_presets.h"

const char *const description_keys[] = {
    "pattern",    "items",         "within",  "matches",  "against",      "reason",
    "issue",      "from",          "write",   "ignore",   "comment",      "statuses",
    "conditions", "tests_made_by", "emptied", "shown_as", "longest_wins", "only_some_runs",
    "lookahead",  "wrapped",       "guessed", NULL};

static const struct {
    const char *format;
    const char *needed_key; /* may be NULL */
    const char *example;
    const char *own_keys[5]; /* some other format has no use for them */
} shapes[] = {
    {"pattern", "pattern", "pattern: '^(?<test>\\S+) SKIP$'", {"comment", "ignore"}},
    {"data", "items", "items: '[].tests[]'", {"items", "ignore"}},
    {"strings", "within", "within: KNOWN_FAILURES", {"within", "conditions", "tests_made_by", "emptied"}},
    {"folder"},
};

/* A preset's keys, or the include's own. */
typedef struct {
    Fields fields;
    const YamlNode *map;
} KeyLayer;

static int find_shape(const char *format)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (g_str_equal(shapes[i].format, format))
            return (int)i;
    return -1;
}

bool description_is_for(const char *format)
{
    return find_shape(format) >= 0 || g_strv_contains(list_preset_names(), format);
}

static bool check_keys_fit(const KeyLayer *layer, int shape)
{
    for (size_t other = 0; other < G_N_ELEMENTS(shapes); other++) {
        for (const char *const *key = shapes[other].own_keys; *key; key++) {
            const YamlNode *node = yaml_get(layer->map, *key);
            if (node && !g_strv_contains(shapes[shape].own_keys, *key))
                return fields_fail(&layer->fields, node, "'%s' is for the format %s, not for %s", *key,
                                   shapes[other].format, shapes[shape].format);
        }
    }
    return true;
}

static bool load_statuses(const Fields *fields, const YamlNode *map, Description *description)
{
    if (!fields_check_map(fields, map, "'statuses'", NULL))
        return false;
    for (guint i = 0; map && i < yaml_length(map); i++) {
        const char *word = yaml_key_at(map, i)->text;
        int status = 0;
        if (!fields_choice(fields, map, word, list_status_names, &status))
            return false;
        StatusWord meaning = {.word = g_intern_string(word), .status = (ListStatus)status};
        /* The include's own words come before those of its preset. */
        g_array_insert_val(description->statuses, i, meaning);
    }
    return true;
}

static bool load_conditions(const Fields *fields, const YamlNode *map, Description *description)
{
    if (!fields_check_map(fields, map, "'conditions'", NULL))
        return false;
    for (guint i = 0; map && i < yaml_length(map); i++) {
        const char *written = yaml_key_at(map, i)->text;
        g_autofree char *meaning = NULL;
        if (!fields_text(fields, map, written, &meaning))
            return false;
        if (!g_str_equal(meaning, "true") && !g_str_equal(meaning, "false")) {
            g_autoptr(Condition) parsed = condition_parse(meaning, fields->error);
            if (!parsed)
                return fields_locate(fields, yaml_value_at(map, i));
        }
        GString *key = g_string_new(written);
        g_string_replace(key, " ", "", 0);
        g_hash_table_insert(description->conditions, g_string_free(key, FALSE), g_steal_pointer(&meaning));
    }
    return true;
}

static bool load_wrapped(const Fields *fields, const YamlNode *map, Description *description)
{
    if (!fields_check_map(fields, map, "'wrapped'", NULL))
        return false;
    for (guint i = 0; map && i < yaml_length(map); i++) {
        const char *start = yaml_key_at(map, i)->text;
        g_autofree char *wrapper = NULL;
        if (!fields_text(fields, map, start, &wrapper))
            return false;
        if (!strstr(wrapper, "{test}"))
            return fields_fail(fields, yaml_value_at(map, i), "'%s' has no {test}, for the list's string",
                               wrapper);
        g_hash_table_insert(description->wrapped, g_strdup(start), g_steal_pointer(&wrapper));
    }
    return true;
}

static bool load_list_keys(const KeyLayer *layer, Description *description)
{
    const Fields *fields = &layer->fields;
    const YamlNode *map = layer->map;
    int shown = description->shown;
    if (!load_statuses(fields, fields_section(map, "statuses"), description) ||
        !load_conditions(fields, fields_section(map, "conditions"), description) ||
        !load_wrapped(fields, fields_section(map, "wrapped"), description) ||
        !fields_interned(fields, map, "comment", &description->comment) ||
        !fields_interned(fields, map, "emptied", &description->emptied) ||
        !fields_interned(fields, map, "tests_made_by", &description->tests_made_by) ||
        !fields_regex(fields, yaml_get(map, "ignore"), "ignore", &description->ignore) ||
        !fields_choice(fields, map, "shown_as", shown_names, &shown) ||
        !fields_bool(fields, map, "longest_wins", &description->longest_wins) ||
        !fields_bool(fields, map, "only_some_runs", &description->only_some_runs) ||
        !fields_bool(fields, map, "guessed", &description->is_guessed) ||
        !fields_bool(fields, map, "lookahead", &description->has_lookahead))
        return false;
    description->shown = (Shown)shown;
    if (g_strcmp0(description->comment, "none") == 0)
        description->comment = NULL;
    return true;
}

static void append_canonical(GString *text, const YamlNode *node)
{
    if (node->kind == YAML_TEXT) {
        g_string_append_printf(text, "%zu:%s", strlen(node->text), node->text);
        return;
    }
    g_string_append_c(text, '[');
    for (guint i = 0; i < node->items->len; i++)
        append_canonical(text, node->items->pdata[i]);
    g_string_append_c(text, ']');
}

static char *fingerprint_of(const YamlNode *include)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < yaml_length(include); i++) {
        if (g_str_equal(yaml_key_at(include, i)->text, "path"))
            continue;
        append_canonical(text, yaml_key_at(include, i));
        append_canonical(text, yaml_value_at(include, i));
    }
    return g_string_free(text, FALSE);
}

/* The weakest first. */
static GArray *stack_layers(const Fields *fields, const YamlNode *include, const char **format)
{
    GArray *layers = g_array_new(FALSE, FALSE, sizeof(KeyLayer));
    KeyLayer layer = {.fields = *fields, .map = include};
    g_array_append_val(layers, layer);
    for (const YamlTree *preset = list_preset_find(*format); preset; preset = list_preset_find(*format)) {
        layer.fields.path = preset->path;
        layer.map = preset->root;
        g_array_prepend_val(layers, layer);
        *format = g_intern_string(yaml_get(preset->root, "format")->text);
    }
    return layers;
}

Description *description_load(const Fields *fields, const YamlNode *include, const char **format)
{
    g_autoptr(Description) description = description_new();
    description->file = g_intern_string(fields->path);
    description->line = include->line;
    description->preset = list_preset_find(*format) ? g_intern_string(*format) : NULL;
    description->fingerprint = fingerprint_of(include);
    g_autoptr(GArray) layers = stack_layers(fields, include, format);
    int shape = find_shape(*format);
    const char *needed_key = shapes[shape].needed_key;
    g_autoptr(ListPart) common = list_part_new();
    const KeyLayer *placing = NULL;
    for (guint i = 0; i < layers->len; i++) {
        const KeyLayer *layer = &g_array_index(layers, KeyLayer, i);
        if (!check_keys_fit(layer, shape) || !load_list_keys(layer, description) ||
            !list_part_load(&layer->fields, layer->map, common))
            return NULL;
        if (needed_key && yaml_get(layer->map, needed_key))
            placing = layer;
    }
    if (needed_key && !placing) {
        fields_fail(fields, include, "the format %s needs '%s', as in %s; `unskip init FILE` guesses it",
                    *format, needed_key, shapes[shape].example);
        return NULL;
    }
    if (!placing || g_str_equal(needed_key, "pattern"))
        g_ptr_array_add(description->parts, g_steal_pointer(&common));
    else if (!list_parts_load(&placing->fields, placing->map, needed_key, common, description->parts))
        return NULL;
    if (!list_parts_check_sources(fields, include, *format, description->parts))
        return NULL;
    return g_steal_pointer(&description);
}
