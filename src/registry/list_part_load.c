#include "registry/list_part_load.h"

#include "model/match/facets.h"

static const char *const part_keys[] = {"expect", "config", "matches", "against", "pattern",
                                        "reason", "issue",  "from",    "write",   NULL};
static const char *const special_sources[] = {FROM_KEY, FROM_VALUE, FROM_VARIABLE, FROM_FILE, NULL};
/* With nothing but these, an entry would cover every test. */
static const char *const fields_beside_test[] = {"reason",   "issue", "owner", "expect", "config",
                                                 "requires", "when",  "tags",  "strict", NULL};

static bool load_against(const Fields *fields, const YamlNode *map, ListPart *part)
{
    g_autofree char *word = NULL;
    if (!fields_text(fields, map, "against", &word))
        return false;
    int against = part->against;
    if (word && g_regex_match_simple("^node[-_ ]?id$", word, G_REGEX_CASELESS, 0))
        against = AGAINST_NODE_ID;
    else if (!fields_choice(fields, map, "against", against_names, &against))
        return false;
    part->against = (Against)against;
    return true;
}

/* GRegex cannot list its groups, but it can confirm one. */
static void find_group_names(ListPart *part, const char *regex)
{
    g_autoptr(GRegex) opening = g_regex_new("\\(\\?(?:P?<|')(\\w+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    g_ptr_array_set_size(part->group_names, 0);
    for (g_regex_match(opening, regex, 0, &found); g_match_info_matches(found);
         g_match_info_next(found, NULL)) {
        g_autofree char *name = g_match_info_fetch(found, 1);
        if (g_regex_get_string_number(part->pattern, name) > 0 && !list_part_has_group(part, name))
            g_ptr_array_add(part->group_names, (char *)g_intern_string(name));
    }
}

static bool load_pattern(const Fields *fields, const YamlNode *node, ListPart *part)
{
    if (!node)
        return true;
    if (!fields_regex(fields, node, "pattern", &part->pattern))
        return false;
    find_group_names(part, node->text);
    for (guint i = 0; i < part->group_names->len; i++)
        if (!g_strv_contains(fields_beside_test, part->group_names->pdata[i]))
            return true;
    return fields_fail(
        fields, node,
        "'pattern' has no group that names a test; write one as (?<test>...), or call it name, "
        "suite or as a facet");
}

/* SOURCE, or {SOURCE: regex}. */
static bool load_source(const Fields *fields, const char *field, const YamlNode *node, ListPart *part)
{
    if (!facet_key_is_valid(field))
        return fields_fail(fields, node, "'%s' cannot be the name of a field or a facet", field);
    const YamlNode *name = node;
    const YamlNode *regex = NULL;
    if (node->kind == YAML_MAP && yaml_length(node) == 1) {
        name = yaml_key_at(node, 0);
        regex = yaml_value_at(node, 0);
    }
    if (!fields_check_text(fields, name, field))
        return false;
    if (*name->text == '$' && choose_word("source", name->text, special_sources, fields->error) < 0)
        return fields_locate(fields, name);
    FieldSource source = {.field = g_intern_string(field), .source = g_intern_string(name->text)};
    if (!fields_regex(fields, regex, field, &source.regex))
        return false;
    list_part_set_source(part, source);
    return !regex || g_regex_get_capture_count(source.regex) == 1 ||
           fields_fail(fields, regex, "the regex for '%s' needs one group, around the part to take", field);
}

static bool load_sources(const Fields *fields, const YamlNode *map, ListPart *part)
{
    static const char *const short_forms[] = {"reason", "issue"};
    for (size_t i = 0; i < G_N_ELEMENTS(short_forms); i++) {
        const YamlNode *node = yaml_get(map, short_forms[i]);
        if (node && !load_source(fields, short_forms[i], node, part))
            return false;
    }
    const YamlNode *from = fields_section(map, "from");
    if (!fields_check_map(fields, from, "'from'", NULL))
        return false;
    for (guint i = 0; from && i < yaml_length(from); i++)
        if (!load_source(fields, yaml_key_at(from, i)->text, yaml_value_at(from, i), part))
            return false;
    return true;
}

bool list_part_load(const Fields *fields, const YamlNode *map, ListPart *part)
{
    int status = part->status;
    int matches = part->matches;
    if (!fields_choice(fields, map, "expect", list_status_names, &status) ||
        !fields_choice(fields, map, "matches", matching_names, &matches))
        return false;
    part->status = (ListStatus)status;
    part->matches = (Matching)matches;
    part->line = map->line;
    return fields_interned(fields, map, "config", &part->config) &&
           fields_interned(fields, map, "write", &part->write) && load_against(fields, map, part) &&
           load_pattern(fields, yaml_get(map, "pattern"), part) && load_sources(fields, map, part);
}

static ListPart *add_part(const Fields *fields, const YamlNode *place, const char *key,
                          const ListPart *common, GPtrArray *parts)
{
    if (!fields_check_text(fields, place, key))
        return NULL;
    ListPart *part = list_part_copy(common);
    g_autofree char *trimmed = g_strstrip(g_strdup(place->text));
    part->place = g_intern_string(trimmed);
    part->line = place->line;
    g_ptr_array_add(parts, part);
    return part;
}

static bool load_own_keys(const Fields *fields, const YamlNode *places, guint index, ListPart *part)
{
    const YamlNode *own = yaml_value_at(places, index);
    if (own->kind == YAML_MAP)
        return fields_check_map(fields, own, part->place, part_keys) && list_part_load(fields, own, part);
    if (own->is_null)
        return true;
    if (!fields_check_text(fields, own, part->place))
        return false;
    int status = choose_word("status", own->text, list_status_names, fields->error);
    if (status < 0)
        return fields_locate(fields, own);
    part->status = (ListStatus)status;
    return true;
}

bool list_parts_load(const Fields *fields, const YamlNode *map, const char *key, const ListPart *common,
                     GPtrArray *parts)
{
    const YamlNode *places = yaml_get(map, key);
    bool has_own_keys = places->kind == YAML_MAP;
    guint count = has_own_keys ? yaml_length(places) : fields_count(places);
    if (!count)
        return fields_fail(fields, places, "'%s' is empty; a path such as '[]' needs its quotes", key);
    for (guint i = 0; i < count; i++) {
        const YamlNode *place = has_own_keys ? yaml_key_at(places, i) : fields_item(places, i);
        ListPart *part = add_part(fields, place, key, common, parts);
        if (!part || (has_own_keys && !load_own_keys(fields, places, i, part)))
            return false;
    }
    return true;
}

static bool has_source(const char *format, const char *source)
{
    if (g_str_equal(source, FROM_FILE))
        return true;
    if (g_str_equal(format, "data"))
        return !g_str_equal(source, FROM_VARIABLE);
    return g_str_equal(format, "strings") && *source == '$';
}

bool list_parts_check_sources(const Fields *fields, const YamlNode *include, const char *format,
                              const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        const GArray *sources = ((ListPart *)parts->pdata[i])->sources;
        for (guint j = 0; j < sources->len; j++) {
            const FieldSource *source = &g_array_index(sources, FieldSource, j);
            if (!has_source(format, source->source))
                return fields_fail(fields, include, "a list of format %s has no '%s' to take '%s' from",
                                   format, source->source, source->field);
        }
    }
    return true;
}
