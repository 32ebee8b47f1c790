#include "rerun/patch/compiled_in.h"

#include "base/file.h"

static bool has_name(const RunnerSetup *setup, const char *name)
{
    g_autofree char *folder = g_canonicalize_filename(setup->folder, NULL);
    /* The program may come after a wrapper. */
    for (guint i = 0; i < setup->settings->command->len; i++) {
        g_autofree char *word = runner_setup_fill_in(setup, setup->settings->command->pdata[i]);
        g_autofree char *path = g_canonicalize_filename(word, folder);
        if (g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && file_holds(path, name))
            return true;
    }
    return false;
}

bool compiled_in_has_entry(const RunnerSetup *setup, const Entry *entry)
{
    const Clause *clause = selector_clause(entry->match, "test");
    for (guint i = 0; clause && setup->settings->runner == RUNNER_GTEST && i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        if (pattern->kind == PATTERN_EXACT && has_name(setup, pattern->text))
            return true;
    }
    return false;
}
