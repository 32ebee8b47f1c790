/* Giving the tests, facets and failures of rows from elsewhere their numbers in this store. */
#include "store/sqlite/adopt_tests.h"

typedef struct {
    Store *store;
    const Arrivals *arrivals;
    /* The store's numbers, by those that the rows came with. */
    const guint32 *tests;
    guint32 *facet_sets; /* 0 until it is needed */
    GHashTable *failures;
} Adoption;

static gint64 last_id(const Store *store)
{
    return sqlite3_last_insert_rowid(store->db);
}

static guint32 adopt_facets(Adoption *adoption, guint32 number)
{
    if (adoption->facet_sets[number])
        return adoption->facet_sets[number];
    Store *store = adoption->store;
    g_autoptr(Json) object = facets_to_json(history_facets(adoption->arrivals->history, number));
    const char *json = json_line(object);
    gint64 id = sql_run(store, "SELECT id FROM facet_set WHERE json = ?", "t", json);
    if (!id) {
        sql_run(store, "INSERT INTO facet_set (json) VALUES (?)", "t", json);
        id = last_id(store);
    }
    adoption->facet_sets[number] = (guint32)id;
    return (guint32)id;
}

static guint32 adopt_failure(Adoption *adoption, guint32 number)
{
    Store *store = adoption->store;
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->failures, GUINT_TO_POINTER(number)));
    g_auto(Failure) failure = {0};
    if (id || store->error || !failure_load(adoption->arrivals->failures, number, &failure, &store->error))
        return (guint32)id;
    gint64 digest = digest_pair(failure.message, failure.text);
    if (!(id = sql_run(store, "SELECT id FROM failure WHERE digest = ?", "i", digest))) {
        sql_run(store, "INSERT INTO failure (digest, message, text) VALUES (?, ?, ?)", "itt", digest,
                failure.message, failure.text);
        id = last_id(store);
    }
    g_hash_table_insert(adoption->failures, GUINT_TO_POINTER(number), GUINT_TO_POINTER(id));
    return (guint32)id;
}

static void adopt_run(Adoption *adoption, const Run *run)
{
    if (run->unpulled)
        unpulled_renumber(run->unpulled, adoption->tests);
    GArray *rows = run->rows;
    for (guint i = 0; i < rows->len; i++) {
        Row *row = rows_at(rows, i);
        row->test = adoption->tests[row->test];
        if (row->facets)
            row->facets = adopt_facets(adoption, row->facets);
        if (row->failure)
            row->failure = adopt_failure(adoption, row->failure);
    }
    rows_fold(rows);
}

static void redeem_run(TestNumbers *test_numbers, const Run *run)
{
    const guint32 *numbers = test_numbers_redeem(test_numbers, run->rows);
    if (run->unpulled)
        unpulled_renumber(run->unpulled, numbers);
}

bool store_adopt(Store *store, const Arrivals *arrivals, const FacetRules *rules, GError **error)
{
    TestNumbers *test_numbers = arrivals->test_numbers;
    g_autoptr(TestNumbers) of_history = NULL;
    if (!test_numbers) {
        of_history = test_numbers_of_history(arrivals->history, error);
        if (!of_history)
            return false;
        for (guint i = 0; i < arrivals->runs->len; i++)
            redeem_run(of_history, arrivals->runs->pdata[i]);
        test_numbers = of_history;
    }
    g_autofree guint32 *tests = adopt_tests(store, test_numbers, arrivals->runs, rules);
    g_autofree guint32 *facet_sets = g_new0(guint32, history_facets_end(arrivals->history));
    g_autoptr(GHashTable) failures = g_hash_table_new(NULL, NULL);
    Adoption adoption = {
        .store = store, .arrivals = arrivals, .tests = tests, .facet_sets = facet_sets, .failures = failures};
    for (guint i = 0; i < arrivals->runs->len && !store->error; i++)
        adopt_run(&adoption, arrivals->runs->pdata[i]);
    return sql_check(store, error);
}
