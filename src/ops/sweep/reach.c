#include "ops/sweep/reach.h"

#include "base/file.h"
#include "import/import.h"

static bool names_whole_tests(const Clause *clause)
{
    for (guint i = 0; clause && i < clause->patterns->len; i++)
        if (((Pattern *)clause->patterns->pdata[i])->kind != PATTERN_EXACT)
            return false;
    return clause != NULL;
}

/* A line that names a file or a class stands for its members too. */
static bool stays_in_its_files(const Entry *entry)
{
    if (import_serves_many_files(entry))
        return selector_clause(entry->match, "suite") != NULL;
    if (import_has_own_harness(entry) || names_whole_tests(selector_clause(entry->match, "suite")))
        return true;
    const Clause *clause = selector_clause(entry->match, "test");
    for (guint i = 0; clause && i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        g_autofree char *start = pattern_prefix(pattern, clause->key);
        bool is_of_line = entry->source.format && *start;
        if (pattern->kind != PATTERN_EXACT && !strstr(start, "::") && !is_of_line)
            return false;
    }
    return clause != NULL;
}

bool reach_exceeds_command(const Entry *entry, const RunnerListing *listing, RunnerKind runner)
{
    if (!listing->leaves_out_files && !listing->cuts_files)
        return false;
    if (entry->mark)
        return !entry->mark->is_collected && (listing->cuts_files || entry->mark->is_shared);
    /* ctest's tests have no suite apart from their names, so no two share one. */
    bool names_ctest_test = runner == RUNNER_CTEST && import_is_plain_line(entry);
    if (names_ctest_test || names_whole_tests(selector_clause(entry->match, "test")))
        return false;
    return listing->cuts_files || !stays_in_its_files(entry);
}

/* The start of a test's name is in its file, unless the test is inherited or made by code. */
static bool may_have_name(const char *path, const Clause *clause)
{
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        const char *member = g_strrstr(pattern->text, "::");
        g_autofree char *start = member ? g_strdup(member + strlen("::")) : pattern_prefix(pattern, "name");
        start[strcspn(start, "[*?")] = '\0';
        if (file_holds(path, start))
            return true;
    }
    return false;
}

const char *reach_find_unloaded_file(const Entry *entry, const RunnerListing *listing)
{
    if (stays_in_its_files(entry))
        return NULL;
    const Clause *clause = selector_clause(entry->match, "name");
    if (!clause)
        clause = selector_clause(entry->match, "test");
    for (guint i = 0; i < listing->unloaded_files->len; i++) {
        const char *path = listing->unloaded_files->pdata[i];
        if (!clause || !g_file_test(path, G_FILE_TEST_IS_REGULAR) || may_have_name(path, clause))
            return path;
    }
    return NULL;
}
