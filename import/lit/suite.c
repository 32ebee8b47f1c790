#include "import/lit/suite.h"

#include "base/file.h"
#include "base/text.h"

#define LITERAL "(?|\"([^\"\\\\@$]*)\"|'([^'\\\\@$]*)')"

/* NULL if the folder has none of these files, and empty if it cannot be read. */
static const char *read_first(Sources *sources, const char *folder, const char *const *names)
{
    for (; *names; names++) {
        g_autofree char *absolute = g_build_filename(folder, *names, NULL);
        g_autofree char *path = path_tidy(absolute);
        if (sources_exists(sources, path))
            return text_or(sources_read(sources, path, NULL), "");
    }
    return NULL;
}

/* For each match, its first group; that is empty where the code has no literal. */
static GPtrArray *find_literals(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_ANYCRLF, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *literals = g_ptr_array_new_with_free_func(g_free);
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *literal = g_match_info_fetch(match, 1);
        g_ptr_array_add(literals, g_strdup(text_or(literal, "")));
    }
    return literals;
}

static char *find_suite_name(const char *config)
{
    g_autoptr(GPtrArray) names =
        find_literals(config, "^[^#\\n]*?\\bconfig\\.name *(?:= *" LITERAL " *(?:#.*)?$|\\+?=[^=])");
    return names->len == 1 && *(char *)names->pdata[0] ? g_utf8_make_valid(names->pdata[0], -1) : NULL;
}

static void note_local_features(const char *config, LitPlace *place)
{
    g_autoptr(GPtrArray) features =
        find_literals(config, "available_features *(?:\\.(?:add|remove|discard)\\( *" LITERAL " *\\)"
                              "|\\.(?:add|remove|discard|clear|\\w*update)\\b|[-|&^]?=[^=])");
    place->has_computed_features |= g_ptr_array_find_with_equal_func(features, "", g_str_equal, NULL);
    g_ptr_array_extend_and_steal(place->local_features, g_steal_pointer(&features));
}

LitPlace lit_place_find(Sources *sources, const char *file)
{
    static const char *const configs[] = {"lit.cfg.py", "lit.cfg", "lit.cfg.py.in", "lit.cfg.in", NULL};
    static const char *const local_configs[] = {"lit.local.cfg.py", "lit.local.cfg", NULL};
    LitPlace place = {.local_features = g_ptr_array_new_with_free_func(g_free)};
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autofree char *folder = g_strdup(path);
    for (char *slash = strrchr(folder, '/'); slash && slash > folder; slash = strrchr(folder, '/')) {
        *slash = '\0';
        note_local_features(text_or(read_first(sources, folder, local_configs), ""), &place);
        const char *config = read_first(sources, folder, configs);
        if (config) {
            place.suite = find_suite_name(config);
            place.path = g_strdup(path + strlen(folder) + 1);
            break;
        }
    }
    return place;
}

void lit_place_clear(LitPlace *place)
{
    g_free(place->suite);
    g_free(place->path);
    g_clear_pointer(&place->local_features, g_ptr_array_unref);
}

bool lit_place_may_change(const LitPlace *place, const char *feature)
{
    return place->has_computed_features ||
           g_ptr_array_find_with_equal_func(place->local_features, feature, g_str_equal, NULL);
}

/* A test's suite is "SUITE.folder", or "SUITE.SUITE" at the top. */
static void select_in_any_suite(const LitPlace *place, Selector *match)
{
    g_autofree char *lit_name = g_strconcat("any :: ", place->path, NULL);
    g_auto(TestName) name = test_name_from_lit(lit_name);
    g_autofree char *folder = g_regex_escape_string(strchr(name.suite, '.') + 1, -1);
    g_autofree char *regex = g_strdup_printf("^([^.]+)\\.%s$", strchr(place->path, '/') ? folder : "\\1");
    selector_add(match, "name", PATTERN_EXACT, name.name, NULL);
    selector_add(match, "suite", PATTERN_REGEX, regex, NULL);
}

void lit_place_select(const LitPlace *place, Selector *match)
{
    if (!place->suite) {
        select_in_any_suite(place, match);
        return;
    }
    g_autofree char *lit_name = g_strconcat(place->suite, " :: ", place->path, NULL);
    selector_add(match, "test", PATTERN_EXACT, lit_name, NULL);
}
