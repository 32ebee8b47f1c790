#include "import/guess/data_places.h"

#include "base/text.h"
#include "import/described/data_tree.h"

#define ANY_TRAIT TRAIT_COUNT

/* The keys that usually give a field, if their value has the trait. */
static const struct {
    const char *field;
    const char *keys[7];
    Trait trait;
} usual_sources[] = {
    {"reason", {"reason", "why", "comment", "note", "message", "description"}, ANY_TRAIT},
    {"issue", {"issue", "bug", "ticket", "url", "link"}, ANY_TRAIT},
    {"expect", {"status", "expect", "expected", "result", "outcome", "action"}, TRAIT_STATUS},
    {"requires", {"condition", "requires"}, TRAIT_REQUIREMENT},
    {"strict", {"strict"}, ANY_TRAIT},
};

/* The mappings around a node, the innermost first. */
typedef struct Around {
    const struct Around *outer;
    const YamlNode *map;
    const char *free_key; /* the key that `*` stands for there, or NULL */
} Around;

static void visit(FoundPlaces *places, const YamlNode *node, const char *path, const Around *around);

static bool has_trait(const char *text, Trait trait)
{
    StringTraits traits = {0};
    string_traits_add(&traits, text);
    return traits.counts[trait] > 0;
}

/* NULL if it gives none. */
static const char *field_of(const char *key, const YamlNode *value)
{
    for (size_t i = 0; i < G_N_ELEMENTS(usual_sources) && value->kind == YAML_TEXT; i++)
        if (g_strv_contains(usual_sources[i].keys, key) &&
            (usual_sources[i].trait == ANY_TRAIT || has_trait(value->text, usual_sources[i].trait)))
            return usual_sources[i].field;
    return NULL;
}

static void add_source(FoundPlace *place, const char *field, const char *source)
{
    for (guint i = 0; i < place->sources->len; i++)
        if (g_str_has_prefix(place->sources->pdata[i], field))
            return;
    g_ptr_array_add(place->sources, g_strdup_printf("%s: %s", field, source));
}

static void add_sources(FoundPlace *place, const YamlNode *map)
{
    for (guint i = 0; i < yaml_length(map); i++) {
        const char *field = field_of(yaml_key_at(map, i)->text, yaml_value_at(map, i));
        if (field)
            add_source(place, field, yaml_key_at(map, i)->text);
    }
}

static FoundPlace *add_string(FoundPlaces *places, const char *text, const char *path, const Around *around)
{
    FoundPlace *place = found_places_get(places, path);
    string_traits_add(&place->strings, text);
    for (; around; around = around->outer) {
        if (around->free_key)
            string_traits_add(&place->keys, around->free_key);
        else
            add_sources(place, around->map);
    }
    return place;
}

static bool is_word(const char *key)
{
    return *key && !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-")];
}

/* Any other key may be a backend, a platform or a file, which limits what is under it. */
static bool is_key_of_list(const char *key)
{
    static const char *const usual[] = {"test",   "tests", "name",  "names",        "id",       "ids",
                                        "nodeid", "cases", "items", "pattern",      "patterns", "entries",
                                        "groups", "rules", "list",  "expectations", NULL};
    if (!is_word(key))
        return false;
    bool names_test = g_str_has_prefix(key, "test_") && !g_strv_contains(usual, key + strlen("test_"));
    return !names_test && (g_strv_contains(usual, key) || g_str_has_prefix(key, "test_") ||
                           status_in_name(key) != STATUS_NONE);
}

static char *path_with(const char *path, const char *step)
{
    return g_strconcat(path, *path ? "." : "", step, NULL);
}

static void visit_record(FoundPlaces *places, const YamlNode *map, const char *path, const Around *outer)
{
    Around around = {.outer = outer, .map = map};
    for (guint i = 0; i < yaml_length(map); i++) {
        const char *key = yaml_key_at(map, i)->text;
        if (!is_key_of_list(key))
            continue;
        g_autofree char *inner = path_with(path, key);
        visit(places, yaml_value_at(map, i), inner, &around);
    }
}

static void visit_keys(FoundPlaces *places, const YamlNode *map, const char *path, const Around *around)
{
    g_autofree char *inner = path_with(path, "{}");
    for (guint i = 0; i < yaml_length(map); i++) {
        FoundPlace *place = add_string(places, yaml_key_at(map, i)->text, inner, around);
        const YamlNode *value = yaml_value_at(map, i);
        if (value->kind == YAML_MAP)
            add_sources(place, value);
        else if (value->kind == YAML_TEXT && has_trait(value->text, TRAIT_STATUS))
            add_source(place, "expect", FROM_VALUE);
    }
}

static void visit_values(FoundPlaces *places, const YamlNode *map, const char *path, const Around *outer)
{
    g_autofree char *inner = path_with(path, "*");
    for (guint i = 0; i < yaml_length(map); i++) {
        Around around = {.outer = outer, .map = map, .free_key = yaml_key_at(map, i)->text};
        if (yaml_value_at(map, i)->kind != YAML_TEXT)
            visit(places, yaml_value_at(map, i), inner, &around);
    }
}

static void visit_mapping(FoundPlaces *places, const YamlNode *map, const char *path, const Around *around)
{
    StringTraits keys = {0};
    bool is_record = false;
    bool has_lists = false;
    for (guint i = 0; i < yaml_length(map); i++) {
        string_traits_add(&keys, yaml_key_at(map, i)->text);
        is_record |= is_key_of_list(yaml_key_at(map, i)->text);
        has_lists |= yaml_value_at(map, i)->kind == YAML_LIST;
    }
    if (is_record)
        visit_record(places, map, path, around);
    else if (string_traits_mostly(&keys, TRAIT_TEST_NAME) && !has_lists)
        visit_keys(places, map, path, around);
    else
        visit_values(places, map, path, around);
}

static void visit(FoundPlaces *places, const YamlNode *node, const char *path, const Around *around)
{
    if (node->kind == YAML_MAP) {
        visit_mapping(places, node, path, around);
    } else if (node->kind == YAML_LIST) {
        g_autofree char *inner = g_strconcat(path, "[]", NULL);
        for (guint i = 0; i < node->items->len; i++)
            visit(places, node->items->pdata[i], inner, around);
    } else if (!node->is_null && strpbrk(path, "[*")) {
        add_string(places, node->text, path, around);
    }
}

bool data_places_find(const char *path, const char *text, FoundPlaces *places, GError **error)
{
    g_autoptr(YamlTree) tree = data_tree_parse(path, text, error);
    if (tree && tree->root)
        visit(places, tree->root, "", NULL);
    return tree != NULL;
}
