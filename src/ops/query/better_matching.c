#include "ops/query/better_matching.h"

#include "import/import.h"
#include "model/match/matcher.h"
#include "registry/description_load.h"

/* An entry's config is no part of how its string matches. */
static bool selects_in_own_config(const Entry *entry, const Test *test)
{
    const Clause *config = selector_clause(entry->match, "config");
    Subject subject = {.test = test, .config = DEFAULT_CONFIG};
    if (config)
        subject.config = ((Pattern *)config->patterns->pdata[0])->text;
    return selector_matches(entry->match, &subject) == TRUTH_TRUE;
}

static guint count_matching(const GPtrArray *entries, const History *history)
{
    g_autoptr(GHashTable) unsure_keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(unsure_keys, (char *)g_intern_static_string("config"));
    g_autoptr(Matcher) matcher = matcher_new(entries, unsure_keys);
    g_autoptr(GHashTable) matching = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    for (guint32 number = 1; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        if (!test->id)
            continue;
        g_ptr_array_set_size(candidates, 0);
        matcher_find(matcher, &(Subject){.test = test, .config = DEFAULT_CONFIG}, candidates);
        for (guint i = 0; i < candidates->len; i++) {
            Entry *entry = candidates->pdata[i];
            if (!entry->is_allow_list && !g_hash_table_contains(matching, entry) &&
                selects_in_own_config(entry, test))
                g_hash_table_add(matching, entry);
        }
    }
    return g_hash_table_size(matching);
}

static MatchingTrial try_matching(const Project *project, Include include, Matching matches, Against against)
{
    g_autoptr(Description) description = description_with_matching(include.description, matches, against);
    include.description = description;
    g_autoptr(Registry) registry = registry_new();
    MatchingTrial trial = {.matches = matches, .against = against};
    if (importer_get()->load(&include, registry, NULL))
        trial.matching = count_matching(registry->entries, project->history);
    return trial;
}

static Description *describe_plain_lines(const char *path)
{
    g_autoptr(YamlTree) keys = yaml_tree_parse(path, "pattern: '^(?<test>.+)$'", NULL);
    const char *format = "pattern";
    return description_load(&(Fields){.path = path}, keys->root, &format);
}

MatchingTrial better_matching_find(const Project *project, const Account *account)
{
    /* The narrowest come first. `any` stands in for the forms that it includes. */
    static const Matching matchings[] = {MATCHES_EXACT, MATCHES_PREFIX, MATCHES_SUBSTRING, MATCHES_GLOB,
                                         MATCHES_REGEX};
    static const Against forms[] = {AGAINST_ANY, AGAINST_METHOD, AGAINST_MODULE, AGAINST_PARAMETER};
    g_autoptr(Description) description =
        account->description ? description_ref(account->description) : describe_plain_lines(account->file);
    Include include = {
        .path = account->file,
        .format = account->description ? account->format : "pattern",
        .expect = -1,
        .sources = project->sources,
        .description = description,
    };
    MatchingTrial best = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(matchings); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(forms); j++) {
            MatchingTrial trial = try_matching(project, include, matchings[i], forms[j]);
            /* A wider match also finds a few dead names within others. */
            const guint tenth = best.matching / 10;
            if (trial.matching > best.matching + tenth)
                best = trial;
        }
    }
    return best;
}
