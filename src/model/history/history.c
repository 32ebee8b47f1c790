#include "model/history/history.h"

void failure_clear(Failure *failure)
{
    g_clear_pointer(&failure->message, g_free);
    g_clear_pointer(&failure->text, g_free);
}

bool failure_load(const FailureSource *source, guint32 number, Failure *failure, GError **error)
{
    if (number)
        return source->load(source->data, number, failure, error);
    *failure = (Failure){g_strdup(""), g_strdup("")};
    return true;
}

History *history_new(void)
{
    History *history = g_new0(History, 1);
    history->tests = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Test)), 1);
    history->facet_sets = g_ptr_array_new_with_free_func((GDestroyNotify)facets_free);
    g_ptr_array_add(history->facet_sets, NULL);
    history->runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    history->retired = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    history->strings = g_string_chunk_new(256 * 1024);
    history->facet_numbers = g_hash_table_new(facets_hash, facets_equal);
    return history;
}

void history_free(History *history)
{
    g_clear_pointer(&history->test_numbers, g_hash_table_unref);
    g_hash_table_unref(history->facet_numbers);
    g_array_unref(history->tests);
    g_ptr_array_unref(history->facet_sets);
    g_ptr_array_unref(history->runs);
    g_ptr_array_unref(history->retired);
    g_string_chunk_free(history->strings);
    g_free(history);
}

static int compare_runs(const void *a, const void *b)
{
    const Run *x = *(Run *const *)a, *y = *(Run *const *)b;
    if (x->at != y->at)
        return x->at < y->at ? -1 : 1;
    return (x->stored_at > y->stored_at) - (x->stored_at < y->stored_at);
}

void history_sort(History *history)
{
    g_ptr_array_sort(history->runs, compare_runs);
}

static void add_file_owner(void *data, void *owners)
{
    Run *run = data;
    for (guint i = 0; i < run->files->len; i++)
        g_hash_table_insert(owners, g_array_index(run->files, RunFile, i).fingerprint.hex, run);
}

GHashTable *history_file_owners(const History *history)
{
    GHashTable *owners = g_hash_table_new(g_str_hash, g_str_equal);
    g_ptr_array_foreach(history->retired, add_file_owner, owners);
    g_ptr_array_foreach(history->runs, add_file_owner, owners);
    return owners;
}

Run *history_find_continued(const History *history, const Run *part, char **conflict)
{
    for (guint i = 0; part->name && i < history->runs->len; i++) {
        Run *run = history_run(history, i);
        if (run->config != part->config || g_strcmp0(run->name, part->name) != 0)
            continue;
        g_free(*conflict);
        if (!(*conflict = run_conflict(run, part)))
            return run;
    }
    return NULL;
}

void history_put_test(History *history, guint32 number, const Test *test)
{
    if (number >= history->tests->len)
        g_array_set_size(history->tests, number + 1);
    char *id = g_string_chunk_insert(history->strings, test->id);
    const char *suite = history_test(history, number - 1)->suite;
    g_array_index(history->tests, Test, number) = (Test){
        .id = id,
        .suite = suite && g_str_equal(suite, test->suite)
                     ? suite
                     : g_string_chunk_insert_const(history->strings, test->suite),
        .name = id + strlen(id) - strlen(test->name),
        .address = test->address ? g_string_chunk_insert(history->strings, test->address) : NULL,
    };
    if (history->test_numbers)
        g_hash_table_insert(history->test_numbers, id, GUINT_TO_POINTER(number));
}

guint32 history_find_test(const History *history, const char *id)
{
    if (!history->test_numbers) {
        ((History *)history)->test_numbers = g_hash_table_new(digest_string_hash, g_str_equal);
        for (guint32 number = 1; number < history->tests->len; number++)
            if (history_test(history, number)->id)
                g_hash_table_insert(history->test_numbers, (char *)history_test(history, number)->id,
                                    GUINT_TO_POINTER(number));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(history->test_numbers, id));
}

guint32 history_intern_test(History *history, const Test *test)
{
    guint32 number = history_find_test(history, test->id);
    if (!number)
        history_put_test(history, number = history->tests->len, test);
    else if (test->address && !history_test(history, number)->address)
        g_array_index(history->tests, Test, number).address =
            g_string_chunk_insert(history->strings, test->address);
    return number;
}

void history_put_facets(History *history, guint32 number, Facets *facets)
{
    if (number >= history->facet_sets->len)
        g_ptr_array_set_size(history->facet_sets, (gint)number + 1);
    history->facet_sets->pdata[number] = facets;
    g_hash_table_insert(history->facet_numbers, facets, GUINT_TO_POINTER(number));
}

guint32 history_intern_facets(History *history, const Facets *facets)
{
    if (facets_is_empty(facets))
        return 0;
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(history->facet_numbers, facets));
    if (!number)
        history_put_facets(history, number = history->facet_sets->len, facets_copy(facets));
    return number;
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
