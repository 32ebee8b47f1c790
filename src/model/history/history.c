#include "model/history/history.h"

#include "base/order.h"
#include "model/history/dictionary.h"
#include "model/history/run_parts.h"

/* The windows on all the runs share this many rows, so more runs take little more memory. */
enum { ROWS_IN_WINDOWS = 64 * 1024, MOST_ROWS_IN_WINDOW = 2048 };

/* What changes as results are read, although the history stays the same. */
typedef struct {
    RowSource source;
    GArray *windows;   /* by run index */
    GArray *sightings; /* of the test that is being read */
    GError *fault;
} RowReader;

struct History {
    GPtrArray *runs;
    GPtrArray *emptied_runs;
    bool has_gap;
    Lineage lineage;
    Dictionary *dictionary;
    RowReader *reader;
};

History *history_new(void)
{
    History *history = g_new0(History, 1);
    history->runs = runs_new();
    history->emptied_runs = runs_new();
    history->dictionary = dictionary_new();
    history->reader = g_new0(RowReader, 1);
    history->reader->windows = g_array_new(FALSE, TRUE, sizeof(RowWindow));
    g_array_set_clear_func(history->reader->windows, (GDestroyNotify)row_window_clear);
    history->reader->sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    return history;
}

void history_free(History *history)
{
    g_array_unref(history->reader->windows);
    g_array_unref(history->reader->sightings);
    g_clear_error(&history->reader->fault);
    g_free(history->reader);
    dictionary_free(history->dictionary);
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->emptied_runs);
    g_free(history);
}

guint history_run_count(const History *history)
{
    return history->runs->len;
}

Run *history_run(const History *history, guint index)
{
    return history->runs->pdata[index];
}

void history_add_run(History *history, Run *run)
{
    g_ptr_array_add(history->runs, run);
}

static int compare_runs(const void *a, const void *b)
{
    const Run *x = *(Run *const *)a;
    const Run *y = *(Run *const *)b;
    if (x->times.last != y->times.last)
        return order_numbers(x->times.last, y->times.last);
    if (x->times.stored != y->times.stored)
        return order_numbers(x->times.stored, y->times.stored);
    return order_numbers(x->number, y->number);
}

void history_order_runs(History *history)
{
    g_ptr_array_sort(history->runs, compare_runs);
    for (guint i = 0; i < history->runs->len; i++)
        history_run(history, i)->index = i;
    lineage_order_runs(history->runs);
    g_array_set_size(history->reader->windows, 0);
    g_array_set_size(history->reader->windows, history->runs->len);
    g_array_set_size(history->reader->sightings, history->runs->len);
}

void history_sort_out_emptied(History *history)
{
    gsize count;
    g_ptr_array_extend_and_steal(history->runs, history->emptied_runs);
    history->emptied_runs = runs_new();
    g_autofree Run **all = (Run **)g_ptr_array_steal(history->runs, &count);
    for (gsize i = 0; i < count; i++) {
        bool is_emptied = all[i]->extent.trimmed && !run_count(all[i], NULL);
        g_ptr_array_add(is_emptied ? history->emptied_runs : history->runs, all[i]);
    }
    history_order_runs(history);
}

const GPtrArray *history_emptied_runs(const History *history)
{
    return history->emptied_runs;
}

GPtrArray *history_take_runs(History *history)
{
    GPtrArray *runs = runs_new();
    g_ptr_array_extend_and_steal(runs, history->emptied_runs);
    g_ptr_array_extend_and_steal(runs, history->runs);
    history->emptied_runs = runs_new();
    history->runs = runs_new();
    return runs;
}

static void add_file_owner(void *run, void *owners)
{
    for (guint i = 0; i < ((Run *)run)->files->len; i++)
        g_hash_table_insert(owners, g_strdup(run_file(run, i)->fingerprint.hex), run);
}

GHashTable *history_file_owners(const History *history)
{
    GHashTable *owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_ptr_array_foreach(history->emptied_runs, add_file_owner, owners);
    g_ptr_array_foreach(history->runs, add_file_owner, owners);
    return owners;
}

Run *history_find_continued(const History *history, const Run *part, GHashTable *labels, char **conflict)
{
    for (guint i = 0; part->name && i < history->runs->len; i++) {
        Run *run = history_run(history, i);
        if (run->config != part->config || g_strcmp0(run->name, part->name) != 0)
            continue;
        g_free(*conflict);
        *conflict = run_conflict(run, part, labels);
        if (!*conflict)
            return run;
    }
    return NULL;
}

Unpulled *history_unpulled(const History *history, RunChoice runs)
{
    Unpulled *all = unpulled_new();
    for (guint i = 0; i < history->runs->len; i++) {
        const Run *run = history_run(history, i);
        if (run->unpulled && (runs == RUNS_ALL || !run_is_foreign(run)))
            unpulled_add(all, run->unpulled);
    }
    return all;
}

void history_set_gap(History *history, bool has_gap)
{
    history->has_gap = has_gap;
}

bool history_has_gap(const History *history)
{
    return history->has_gap;
}

void history_set_lineage(History *history, const Lineage *lineage)
{
    history->lineage = *lineage;
}

const Lineage *history_lineage(const History *history)
{
    return &history->lineage;
}

guint32 history_test_end(const History *history)
{
    return history->dictionary->tests->len;
}

const Test *history_test(const History *history, guint32 number)
{
    return dictionary_test(history->dictionary, number);
}

guint32 history_find_test(const History *history, const char *id)
{
    return dictionary_find_test(history->dictionary, id);
}

guint32 history_intern_test(History *history, const Test *test)
{
    return dictionary_intern_test(history->dictionary, test);
}

const GArray *history_twins(const History *history, guint32 number)
{
    return dictionary_twins(history->dictionary, number);
}

guint32 history_facets_end(const History *history)
{
    return history->dictionary->facet_sets->len;
}

bool history_has_facets(const History *history)
{
    return history_facets_end(history) > 1;
}

const Facets *history_facets(const History *history, guint32 number)
{
    return history->dictionary->facet_sets->pdata[number];
}

guint32 history_intern_facets(History *history, const Facets *facets)
{
    return dictionary_intern_facets(history->dictionary, facets);
}

guint32 history_intern_strict(History *history, guint32 number)
{
    g_autoptr(Facets) facets = facets_new();
    facets_add(facets, "strict", "true");
    facets_fill(facets, history_facets(history, number));
    return history_intern_facets(history, facets);
}

void history_put_test(History *history, guint32 number, const Test *test)
{
    dictionary_put_test(history->dictionary, number, test);
}

void history_put_facets(History *history, guint32 number, Facets *facets)
{
    dictionary_put_facets(history->dictionary, number, facets);
}

void history_set_row_source(History *history, RowSource source)
{
    history->reader->source = source;
}

static bool move_window(const History *history, const Run *run, guint32 test, RowWindow *window)
{
    if (run->rows) {
        row_window_clear(window);
        *window = (RowWindow){.rows = g_array_ref(run->rows), .end_test = G_MAXUINT32};
        return true;
    }
    RowReader *reader = history->reader;
    /* Reading ahead pays only while the tests are gone through in order. */
    bool is_next =
        test >= window->end_test && test - window->end_test <= window->end_test - window->first_test;
    guint size = is_next ? MIN(ROWS_IN_WINDOWS / history->runs->len, MOST_ROWS_IN_WINDOW) : 0;
    return reader->source.move(reader->source.data, run, test, size, window, &reader->fault);
}

TestResults *history_results(const History *history, guint32 test)
{
    RowReader *reader = history->reader;
    Sighting *sightings = (Sighting *)reader->sightings->data;
    guint count = 0;
    for (guint i = 0; i < history->runs->len && !reader->fault; i++) {
        RowWindow *window = &g_array_index(reader->windows, RowWindow, i);
        Sighting *sighting = &sightings[count];
        sighting->run = history_run(history, i);
        if (!row_window_covers(window, test) && !move_window(history, sighting->run, test, window))
            break;
        sighting->rows = row_window_find(window, test, &sighting->count);
        if (sighting->count)
            count++;
    }
    return test_results_new(test, sightings, reader->fault ? 0 : count);
}

bool history_check(const History *history, GError **error)
{
    const GError *fault = history->reader->fault;
    return !fault || fail(error, "%s", fault->message);
}

GArray *history_read_run(const History *history, const Run *run, GError **error)
{
    if (run->rows)
        return g_array_ref(run->rows);
    const RowSource *source = &history->reader->source;
    RowWindow whole = {0};
    if (history->reader->fault ||
        !source->move(source->data, run, 0, G_MAXUINT, &whole, &history->reader->fault)) {
        row_window_clear(&whole);
        history_check(history, error);
    }
    return whole.rows;
}

bool history_load_run(const History *history, const Run *run, GError **error)
{
    if (!run->rows)
        ((Run *)run)->rows = history_read_run(history, run, error);
    return run->rows != NULL;
}

Subject history_subject(const History *history, const Run *run, const Row *row)
{
    return (Subject){
        .test = history_test(history, row->test),
        .config = run->config,
        .layers = {[LAYER_PROPERTIES] = history_facets(history, row->facets), [LAYER_TAGS] = run->tags},
    };
}

Subject history_sample_subject(const History *history, const Subject *result, const Row *sample)
{
    Subject subject = *result;
    subject.layers[LAYER_SAMPLE] = history_facets(history, sample->facets);
    subject.is_sample = true;
    subject.open_keys = NULL;
    return subject;
}
