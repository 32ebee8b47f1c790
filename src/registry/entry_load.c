#include "registry/entry_load.h"

#include "base/clock.h"

static const char *const entry_keys[] = {"id",         "expect", "match",     "except",  "when",
                                         "fails_with", "reason", "issue",     "owner",   "added",
                                         "expires",    "relax",  "by_design", "in_part", NULL};

/* Reads text, {regex: text} or {exact: text}. `kind` is left alone for plain text. */
static bool load_pattern(const Fields *fields, const YamlNode **node, const char *key, PatternKind *kind)
{
    if ((*node)->kind == YAML_MAP) {
        if (!fields_check_map(fields, *node, key, (const char *const[]){"regex", "exact", NULL}))
            return false;
        if (yaml_length(*node) != 1)
            return fields_fail(fields, *node, "'%s' needs either {regex: ...} or {exact: ...}", key);
        *kind = yaml_get(*node, "regex") ? PATTERN_REGEX : PATTERN_EXACT;
        *node = yaml_value_at(*node, 0);
    }
    return fields_check_text(fields, *node, key);
}

static bool load_clause(const Fields *fields, Selector *selector, const char *key, const YamlNode *values)
{
    if (!fields_count(values))
        return fields_fail(fields, values, "'%s' has an empty list, which nothing matches", key);
    for (guint i = 0; i < fields_count(values); i++) {
        const YamlNode *value = fields_item(values, i);
        PatternKind kind = value->kind == YAML_TEXT ? pattern_kind_of(value->text) : PATTERN_EXACT;
        if (!load_pattern(fields, &value, key, &kind))
            return false;
        if (!selector_add(selector, key, kind, value->text, fields->error))
            return fields_locate(fields, value);
    }
    return true;
}

static bool load_selector(const Fields *fields, Selector *selector, const char *what, const YamlNode *node)
{
    if (node->kind != YAML_MAP || !yaml_length(node))
        return fields_fail(fields, node, "'%s' must name at least one facet, as in {name: test_add}", what);
    for (guint i = 0; i < yaml_length(node); i++) {
        const YamlNode *key = yaml_key_at(node, i);
        /* A line indented too far would otherwise become a facet that nothing has. */
        if (g_strv_contains(
                (const char *const[]){"expect", "except", "when", "fails_with", "by_design", NULL},
                key->text))
            return fields_fail(fields, key, "'%s' belongs beside '%s', not inside it", key->text, what);
        if (!load_clause(fields, selector, key->text, yaml_value_at(node, i)))
            return false;
    }
    return true;
}

static bool load_excepts(const Fields *fields, Entry *entry, const YamlNode *node)
{
    for (guint i = 0; i < fields_count(node); i++) {
        Selector *except = selector_new();
        g_ptr_array_add(entry->excepts, except);
        if (!load_selector(fields, except, "except", fields_item(node, i)))
            return false;
    }
    return true;
}

static bool load_fails_with(const Fields *fields, Entry *entry, const YamlNode *node)
{
    for (guint i = 0; i < fields_count(node); i++) {
        const YamlNode *value = fields_item(node, i);
        PatternKind kind = PATTERN_SUBSTRING;
        if (!load_pattern(fields, &value, "fails_with", &kind))
            return false;
        /* A block scalar ends with a line break that the failure text need not have. */
        g_autofree char *text =
            g_str_has_suffix(value->text, "\n") ? g_strchomp(g_strdup(value->text)) : g_strdup(value->text);
        Pattern *pattern = pattern_new(kind == PATTERN_REGEX ? kind : PATTERN_SUBSTRING, text, fields->error);
        if (!pattern)
            return fields_locate(fields, value);
        g_ptr_array_add(entry->fails_with, pattern);
    }
    return true;
}

static bool load_when(const Fields *fields, Entry *entry, const YamlNode *node)
{
    g_autofree char *when = NULL;
    if (!fields_text(fields, node, "when", &when))
        return false;
    if (when && !entry_set_when(entry, when, fields->error))
        return fields_locate(fields, yaml_get(node, "when"));
    return true;
}

static bool load_day(const Fields *fields, const YamlNode *node, const char *key, char **day, gint64 *time)
{
    if (!fields_text(fields, node, key, day))
        return false;
    if (*day && !clock_parse_day(*day, time))
        return fields_fail(fields, yaml_get(node, key), "'%s' must be a date written YYYY-MM-DD, not '%s'",
                           key, *day);
    return true;
}

static bool load_relax(const Fields *fields, Entry *entry, const YamlNode *node)
{
    if (node && entry->expect != EXPECT_RELAX)
        return fields_fail(fields, node, "'relax' needs 'expect: relax'");
    bool check_dtype = true, check_shape = true;
    bool ok = fields_check_map(
                  fields, node, "'relax'",
                  (const char *const[]){"dtype", "shape", "rtol", "atol", "mismatch_fraction", NULL}) &&
              fields_bool(fields, node, "dtype", &check_dtype) &&
              fields_bool(fields, node, "shape", &check_shape) &&
              fields_amount(fields, node, "rtol", &entry->relax.rtol) &&
              fields_amount(fields, node, "atol", &entry->relax.atol) &&
              fields_amount(fields, node, "mismatch_fraction", &entry->relax.mismatch_fraction);
    entry->relax.ignore_dtype = !check_dtype;
    entry->relax.ignore_shape = !check_shape;
    return ok;
}

static bool check_required(const Fields *fields, const YamlNode *node)
{
    static const char *const required[] = {"expect", "match", "reason"};
    for (size_t i = 0; i < G_N_ELEMENTS(required); i++)
        if (!yaml_get(node, required[i]))
            return fields_fail(fields, node, "the entry has no '%s'", required[i]);
    return true;
}

Entry *entry_load(const Fields *fields, const YamlNode *node)
{
    int expect = 0;
    if (!fields_check_map(fields, node, "an entry", entry_keys) || !check_required(fields, node) ||
        !fields_choice(fields, node, "expect", expect_names, &expect))
        return NULL;
    g_autoptr(Entry) entry = entry_new((Expect)expect, fields->path, node->line);
    entry->source.telling_line = MAX(node->line, yaml_get(node, "match")->line);
    gint64 expires_at;
    bool ok = fields_text(fields, node, "id", &entry->id) &&
              fields_text(fields, node, "reason", &entry->notes.reason) &&
              fields_text(fields, node, "issue", &entry->notes.issue) &&
              fields_text(fields, node, "owner", &entry->notes.owner) &&
              fields_bool(fields, node, "by_design", &entry->by_design) &&
              fields_bool(fields, node, "in_part", &entry->in_part) &&
              load_selector(fields, entry->match, "match", yaml_get(node, "match")) &&
              load_excepts(fields, entry, fields_section(node, "except")) && load_when(fields, entry, node) &&
              load_fails_with(fields, entry, yaml_get(node, "fails_with")) &&
              load_day(fields, node, "added", &entry->dates.added, &entry->dates.added_at) &&
              load_day(fields, node, "expires", &entry->dates.expires, &expires_at) &&
              load_relax(fields, entry, fields_section(node, "relax"));
    return ok ? g_steal_pointer(&entry) : NULL;
}
