#include "rerun/lit_features.h"

#include "base/file.h"
#include "model/match/lit_feature.h"

#define DISPUTED ""

void lit_features_read(const char *text, Survey *survey)
{
    g_autoptr(GRegex) suite = g_regex_new("^    Source Root: (.*)\n.*\n    Available Features ?: ?(.*)$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(suite, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *features = g_match_info_fetch(match, 2);
        LitSuite *found = g_new(LitSuite, 1);
        found->root = g_match_info_fetch(match, 1);
        found->features = g_strsplit(features, " ", -1);
        g_ptr_array_add(survey->lit_suites, found);
    }
}

/* NULL unless it has just one. */
static const char *target_of(const LitSuite *suite)
{
    const char *target = NULL;
    for (char **feature = suite->features; *feature; feature++) {
        if (!g_str_has_prefix(*feature, LIT_TARGET_FEATURE))
            continue;
        if (target)
            return NULL;
        target = *feature + strlen(LIT_TARGET_FEATURE);
    }
    return target;
}

static const char *value_in(const LitSuite *suite, const char *key)
{
    const char *target = target_of(suite);
    if (g_str_equal(key, LIT_TARGET_TAG))
        return target ? target : DISPUTED;
    for (char **feature = suite->features; *feature; feature++) {
        g_autofree char *tag = lit_feature_tag(*feature);
        if (g_str_equal(tag, key))
            return "true";
    }
    /* Before version 16, lit also takes any part of the triple for a feature. */
    return target && strstr(target, key + strlen(LIT_TAG_PREFIX)) ? DISPUTED : "false";
}

/* Suites may lie within each other, and the innermost has the file. */
static size_t shortest_way(const GPtrArray *suites, const char *path)
{
    size_t shortest = G_MAXSIZE;
    for (guint i = 0; i < suites->len; i++) {
        g_autofree char *way = path_under(((LitSuite *)suites->pdata[i])->root, path);
        if (way)
            shortest = MIN(shortest, strlen(way));
    }
    return shortest;
}

static void note_values(const Survey *survey, const char *file, const char *key, GTree *values)
{
    g_autofree char *path = path_resolve(file);
    size_t shortest = shortest_way(survey->lit_suites, path);
    for (guint i = 0; i < survey->lit_suites->len; i++) {
        const LitSuite *suite = survey->lit_suites->pdata[i];
        g_autofree char *way = path_under(suite->root, path);
        if (!way || strlen(way) != shortest)
            continue;
        const char *value = value_in(suite, key);
        const char *earlier = g_tree_lookup(values, key);
        if (earlier && !g_str_equal(earlier, value))
            value = DISPUTED;
        g_tree_insert(values, (char *)key, (char *)value);
    }
}

static gboolean add_tag(void *key, void *value, void *tags)
{
    if (!g_str_equal(value, DISPUTED) && !facets_get(tags, key))
        facets_add(tags, key, value);
    return FALSE;
}

void lit_features_fill(const Survey *survey, const Registry *registry, Facets *tags)
{
    g_autoptr(GTree) values = g_tree_new((GCompareFunc)strcmp);
    for (guint i = 0; i < registry->entries->len && survey->lit_suites->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        for (guint j = 0; j < entry->keys->len; j++) {
            const char *key = entry->keys->pdata[j];
            if (entry->is_mark && (g_str_has_prefix(key, LIT_TAG_PREFIX) || g_str_equal(key, LIT_TARGET_TAG)))
                note_values(survey, entry->source.file, key, values);
        }
    }
    g_tree_foreach(values, add_tag, tags);
}
