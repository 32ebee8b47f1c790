#include "import/gtest/namesakes.h"

#include "base/file.h"
#include "model/match/disabled_name.h"

#define STATE_KEY "gtest"

typedef struct {
    Entry *entry;
    guint account;
    char *test;
} MarkedTest;

typedef struct {
    GHashTable *files;  /* by test: the real path of the first that defines it */
    GHashTable *shared; /* the tests that another file defines too */
    GArray *marked;     /* of MarkedTest */
} Namesakes;

static void marked_test_clear(void *marked)
{
    g_free(((MarkedTest *)marked)->test);
}

static void namesakes_free(void *data)
{
    Namesakes *namesakes = data;
    g_hash_table_unref(namesakes->files);
    g_hash_table_unref(namesakes->shared);
    g_array_unref(namesakes->marked);
    g_free(namesakes);
}

static Namesakes *namesakes_of(Registry *registry)
{
    Namesakes *namesakes = g_datalist_get_data(&registry->importer_state, STATE_KEY);
    if (namesakes)
        return namesakes;
    namesakes = g_new(Namesakes, 1);
    namesakes->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    namesakes->shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    namesakes->marked = g_array_new(FALSE, FALSE, sizeof(MarkedTest));
    g_array_set_clear_func(namesakes->marked, marked_test_clear);
    g_datalist_set_data_full(&registry->importer_state, STATE_KEY, namesakes, namesakes_free);
    return namesakes;
}

static char *plain_name(const CppSource *source, const GtestDefinition *definition)
{
    g_autoptr(GPtrArray) suites = gtest_spellings(source, definition->suite);
    g_autoptr(GPtrArray) names = gtest_spellings(source, definition->name);
    g_autofree char *name = definition->is_instantiation
                                ? g_strconcat(names->pdata[0], "/", suites->pdata[0], NULL)
                                : g_strconcat(suites->pdata[0], ".", names->pdata[0], NULL);
    char *plain = disabled_name_plain(name);
    return plain ? plain : g_steal_pointer(&name);
}

void gtest_namesakes_note_file(Registry *registry, const char *path, const GtestFile *file)
{
    Namesakes *namesakes = namesakes_of(registry);
    g_autofree char *resolved = path_resolve(path);
    const char *real_path = g_intern_string(resolved);
    for (guint i = 0; i < file->definitions->len; i++) {
        char *test = plain_name(file->source, gtest_definition_at(file->definitions, i));
        const char *first = g_hash_table_lookup(namesakes->files, test);
        if (first && first != real_path)
            g_hash_table_add(namesakes->shared, test);
        else
            g_hash_table_insert(namesakes->files, test, (char *)real_path);
    }
}

void gtest_namesakes_note_entry(Registry *registry, Entry *entry, const GtestFile *file,
                                const GtestMark *mark)
{
    for (guint i = 0; i < mark->definitions->len; i++) {
        MarkedTest marked = {
            .entry = entry,
            .account = registry->accounts->len - 1,
            .test = plain_name(file->source, gtest_mark_definition(mark, i)),
        };
        g_array_append_val(namesakes_of(registry)->marked, marked);
    }
}

static void doubt_entry(Registry *registry, const MarkedTest *marked)
{
    Entry *entry = marked->entry;
    g_autofree char *why = g_strdup_printf("another file also defines %s", marked->test);
    entry->when = condition_and(entry->when, condition_unknown(why));
    g_free(entry->when_text);
    entry->when_text = condition_print(entry->when);
    registry_add_warning(registry, WARNING_UNKNOWN_CONDITION, entry->source.file, entry->source.line,
                         g_strconcat("kept with an unknown condition: ", why, NULL));
    Account *account = &g_array_index(registry->accounts, Account, marked->account);
    account->exact--;
    account->unknown++;
}

void gtest_namesakes_doubt(Registry *registry)
{
    const Namesakes *namesakes = namesakes_of(registry);
    for (guint i = 0; i < namesakes->marked->len; i++) {
        const MarkedTest *marked = &g_array_index(namesakes->marked, MarkedTest, i);
        bool is_unknown = marked->entry->when && condition_find_unknown(marked->entry->when);
        if (!is_unknown && g_hash_table_contains(namesakes->shared, marked->test))
            doubt_entry(registry, marked);
    }
}
