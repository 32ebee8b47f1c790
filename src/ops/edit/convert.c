#include "ops/edit/convert.h"

#include "import/import.h"
#include "model/match/mark_knowledge.h"
#include "ops/load_notes.h"
#include "ops/project.h"
#include "registry/include_load.h"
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

/* The arguments, as a registry would include the list. */
static YamlTree *include_of_arguments(const char *format, const char *path, const char *config,
                                      const char *expect, GError **error)
{
    g_autoptr(GPtrArray) formats = include_format_names(importer_get());
    if (choose_word("format", format, (const char *const *)formats->pdata, error) < 0 ||
        (expect && choose_word("--expect", expect, expect_names, error) < 0))
        return NULL;
    g_autoptr(Json) include = json_object_new_object();
    json_set_text(include, "path", "given");
    json_set_text(include, "format", format);
    if (config)
        json_set_text(include, "config", config);
    if (expect)
        json_set_text(include, "expect", expect);
    return yaml_tree_parse(path, json_line(include), error);
}

char *convert_list(const char *format, const char *path, const char *config, const char *expect,
                   GPtrArray *notes, GError **error)
{
    const Importer *importer = importer_get();
    g_autoptr(Sources) sources = sources_new();
    g_autoptr(Registry) registry = registry_new();
    g_autoptr(YamlTree) tree = include_of_arguments(format, path, config, expect, error);
    g_auto(LoadedInclude) loaded = {0};
    if (!tree || !include_load(&(Fields){.path = path, .error = error}, tree->root, importer, &loaded))
        return NULL;
    loaded.include.path = path;
    loaded.include.sources = sources;
    if (!importer->load(&loaded.include, registry, error))
        return NULL;
    importer->finish(registry);
    g_ptr_array_foreach(registry->entries, doubt_guessed_tests, NULL);
    load_notes_add_all(registry, notes);
    for (guint i = 0; i < registry->accounts->len; i++)
        g_ptr_array_add(notes, account_describe(&g_array_index(registry->accounts, Account, i)));
    return write_registry(registry);
}

bool convert_knows_format(const char *word)
{
    g_autoptr(GPtrArray) formats = include_format_names(importer_get());
    return g_strv_contains((const char *const *)formats->pdata, word);
}
