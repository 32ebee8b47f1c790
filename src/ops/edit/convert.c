#include "ops/edit/convert.h"

#include "import/import.h"
#include "model/match/mark_knowledge.h"
#include "ops/load_notes.h"
#include "ops/project.h"
#include "registry/write.h"

/* As a plain entry, such a mark would cover every test of its function. */
static void doubt_guessed_tests(void *data, void *unused G_GNUC_UNUSED)
{
    Entry *entry = data;
    if (entry_surely_masks(entry))
        return;
    entry->when = condition_and(entry->when, condition_unknown("only some of these tests have the mark"));
    g_free(entry->when_text);
    entry->when_text = condition_print(entry->when);
}

char *convert_list(const char *format, const char *path, const char *config, const char *expect,
                   GPtrArray *notes, GError **error)
{
    const Importer *importer = importer_get();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Registry) registry = registry_new();
    Include include = {path, format, config, -1, sources};
    if (choose_word("format", format, importer->formats, error) < 0 ||
        (expect && (include.expect = choose_word("--expect", expect, expect_names, error)) < 0) ||
        !importer->load(&include, registry, error))
        return NULL;
    g_ptr_array_foreach(registry->entries, doubt_guessed_tests, NULL);
    load_notes_add_all(registry, notes);
    for (guint i = 0; i < registry->accounts->len; i++)
        g_ptr_array_add(notes, account_describe(&g_array_index(registry->accounts, Account, i)));
    return write_registry(registry);
}
