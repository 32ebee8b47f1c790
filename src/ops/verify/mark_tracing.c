#include "ops/verify/mark_tracing.h"

#include "base/file.h"
#include "model/history/mark_runs.h"

typedef struct {
    TestBed *bed;
    GHashTable *by_key; /* the Entries that are marks */
    GHashTable *facets; /* of the rows, by test number */
    bool has_news;
} Tracing;

static void tracing_clear(Tracing *tracing)
{
    g_hash_table_unref(tracing->by_key);
    g_hash_table_unref(tracing->facets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracing, tracing_clear)

static Tracing tracing_start(TestBed *bed)
{
    Tracing tracing = {
        .bed = bed,
        .by_key = g_hash_table_new(g_str_hash, g_str_equal),
        .facets = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)facets_free),
    };
    const GPtrArray *entries = bed->project->registry->entries;
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (entry->mark)
            g_hash_table_insert(tracing.by_key, entry->mark->key, entry);
    }
    return tracing;
}

static Facets *facets_of_test(const Tracing *tracing, guint32 test)
{
    if (!g_hash_table_contains(tracing->facets, GUINT_TO_POINTER(test)))
        g_hash_table_insert(tracing->facets, GUINT_TO_POINTER(test), facets_new());
    return g_hash_table_lookup(tracing->facets, GUINT_TO_POINTER(test));
}

static bool store_news(const Tracing *tracing, GError **error)
{
    if (!tracing->has_news)
        return true;
    g_autoptr(Run) run = test_bed_start_run(tracing->bed, RUN_LIST, error);
    if (!run)
        return false;
    g_free(run_file(run, 0)->name);
    run_file(run, 0)->name = g_strdup(MARK_RUN_FILE);
    facets_fill(run->tags, tracing->bed->tags);
    GHashTableIter rows;
    void *test, *facets;
    g_hash_table_iter_init(&rows, tracing->facets);
    while (g_hash_table_iter_next(&rows, &test, &facets)) {
        Row row = {
            .test = GPOINTER_TO_UINT(test),
            .facets = history_intern_facets(tracing->bed->project->history, facets),
            .duration = -1,
        };
        g_array_append_val(run->rows, row);
    }
    rows_fold(run->rows);
    g_autoptr(Judgement) before = test_bed_store(tracing->bed, run, error);
    return before != NULL;
}

/* Such a file may import the mark's module by its name, or through its package. */
static bool may_be_in_unloaded_file(const Entry *entry, const RunnerListing *listing)
{
    g_autofree char *folder = g_path_get_dirname(entry->source.file);
    g_autofree char *package = g_path_get_basename(folder);
    g_autofree char *package_file = g_build_filename(folder, "__init__.py", NULL);
    bool is_exported = file_holds(package_file, entry->mark->module);
    bool is_everywhere = g_str_equal(entry->mark->module, "conftest");
    for (guint i = 0; i < listing->unloaded_files->len; i++) {
        const char *path = listing->unloaded_files->pdata[i];
        if (is_everywhere || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            file_holds(path, entry->mark->module) || (is_exported && file_holds(path, package)))
            return true;
    }
    return false;
}

static bool shows_all_tests(const Entry *entry, const RunnerListing *listing, bool is_suite)
{
    if (listing->cuts_files)
        return false;
    if (!entry->mark->is_shared)
        return true;
    return (is_suite || !listing->leaves_out_files) && !may_be_in_unloaded_file(entry, listing);
}

static void note_traced(Tracing *tracing, const TracedTest *traced, const Entry *entry, bool is_whole)
{
    const SourceMark *mark = entry->mark;
    Facets *facets = facets_of_test(tracing, history_find_test(tracing->bed->project->history, traced->id));
    facets_add(facets, MARK_FACET_HAS, mark->key);
    if (is_whole)
        facets_add(facets, MARK_FACET_IS_WHOLE, mark->key);
    tracing->has_news |= (is_whole && !mark->is_collected) || mark->unlisted;
    tracing->has_news |= !mark->is_collected && mark->form == MARK_ON_PARAMETERS;
    if (!tracing->has_news)
        tracing->has_news = clause_accepts(selector_clause(entry->match, "test"), traced->id) != TRUTH_TRUE;
    if (mark->form != MARK_ON_DEFINITION || !mark->function_digest || !traced->positions)
        return;
    g_autofree char *version = mark_version(mark);
    facets_add(facets, MARK_FACET_IS_PLACED, version);
    facets_add(facets, MARK_FACET_POSITIONS, traced->positions);
    tracing->has_news |= !mark->positions || !g_hash_table_contains(mark->positions, traced->id);
}

bool mark_tracing_store_listing(TestBed *bed, const RunnerListing *listing, bool is_suite, GError **error)
{
    g_auto(Tracing) tracing = tracing_start(bed);
    g_autoptr(GHashTable) wholeness = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < listing->traced->len && !test_bed_must_stop(bed); i++) {
        const TracedTest *traced = listing->traced->pdata[i];
        for (char **key = traced->keys; *key; key++) {
            Entry *entry = g_hash_table_lookup(tracing.by_key, *key);
            if (!entry)
                continue;
            if (!g_hash_table_contains(wholeness, entry))
                g_hash_table_insert(wholeness, entry,
                                    GINT_TO_POINTER(shows_all_tests(entry, listing, is_suite)));
            note_traced(&tracing, traced, entry, g_hash_table_lookup(wholeness, entry) != NULL);
        }
    }
    /* A part of the tests must not pass for all of them. */
    return test_bed_must_stop(bed) || store_news(&tracing, error);
}

/* Where the mark's condition on the machine is false, no test reaches it, and that says nothing of others. */
static void note_passed_by(Tracing *tracing, const Run *round, const char *key, const char *node_id)
{
    const History *history = tracing->bed->project->history;
    const Entry *entry = g_hash_table_lookup(tracing->by_key, key);
    g_autofree char *id = test_id_parse(node_id);
    guint32 test = history_find_test(history, id);
    if (!entry || !test)
        return;
    Subject subject = history_subject(history, round, &(Row){.test = test});
    if (entry_applies(entry, &subject) != TRUTH_TRUE)
        return;
    g_autofree char *version = mark_version(entry->mark);
    facets_add(facets_of_test(tracing, test), MARK_FACET_PASSED_BY, version);
    tracing->has_news = true;
}

bool mark_tracing_store_round(TestBed *bed, const RunPatch *patch, const Run *round, GError **error)
{
    g_autoptr(GPtrArray) fields = patch->folder ? stand_ins_take_log(patch->folder, "passed-by") : NULL;
    if (!fields || !fields->len)
        return true;
    g_auto(Tracing) tracing = tracing_start(bed);
    for (guint i = 0; i + 1 < fields->len; i += 2)
        note_passed_by(&tracing, round, fields->pdata[i], fields->pdata[i + 1]);
    return store_news(&tracing, error);
}
