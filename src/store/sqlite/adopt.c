/* Giving the tests, facets and failures of rows from elsewhere their numbers in this store. */
#include "store/sqlite/sql.h"

/* In place of a stored number: a run has the test, and the store lacks it. */
#define WANTED G_MAXUINT32

typedef struct {
    Store *store;
    TestNumbers *test_numbers;
    const FailureSource *failures;
    Deriver *deriver;
    guint32 *tests; /* by source number; 0 until it is stored */
    GHashTable *suites, *facet_sets, *failure_numbers;
    bool rules_changed;
} Adoption;

static gint64 last_id(const Store *store)
{
    return sqlite3_last_insert_rowid(store->db);
}

static guint32 adopt_facets(Adoption *adoption, const Facets *facets)
{
    Store *store = adoption->store;
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->facet_sets, facets));
    if (id)
        return (guint32)id;
    g_autoptr(Json) object = facets_to_json(facets);
    const char *json = json_line(object);
    if (!(id = sql_run(store, "SELECT id FROM facet_set WHERE json = ?", "t", json))) {
        sql_run(store, "INSERT INTO facet_set (json) VALUES (?)", "t", json);
        id = last_id(store);
    }
    g_hash_table_insert(adoption->facet_sets, facets_copy(facets), GUINT_TO_POINTER(id));
    return (guint32)id;
}

/* NULL if there are none. */
static Json *derive_facets(Adoption *adoption, const Test *test)
{
    Subject subject = {.test = test};
    deriver_fill(adoption->deriver, &subject);
    if (facets_is_empty(subject.layers[LAYER_RULES]) && facets_is_empty(subject.layers[LAYER_CATALOGS]))
        return NULL;
    g_autoptr(Facets) derived = subject_flatten(&subject);
    return facets_to_json(derived);
}

static gint64 adopt_suite(Adoption *adoption, const char *name)
{
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->suites, name));
    if (!id) {
        sql_run(adoption->store, "INSERT OR IGNORE INTO suite (name) VALUES (?)", "t", name);
        id = sql_run(adoption->store, "SELECT id FROM suite WHERE name = ?", "t", name);
        g_hash_table_insert(adoption->suites, g_strdup(name), GUINT_TO_POINTER(id));
    }
    return id;
}

static void adopt_test(void *data, guint32 number, const Test *test)
{
    Adoption *adoption = data;
    if (adoption->tests[number] == WANTED) {
        g_autoptr(Json) derived = derive_facets(adoption, test);
        sql_run(adoption->store, "INSERT INTO test (suite, name, address, derived) VALUES (?, ?, ?, ?)",
                "ittt", adopt_suite(adoption, test->suite), test->name, test->address,
                derived ? json_line(derived) : NULL);
        adoption->tests[number] = (guint32)last_id(adoption->store);
    } else if (adoption->tests[number] && test->address) {
        sql_run(adoption->store, "UPDATE test SET address = ?1 WHERE id = ?2 AND address IS NOT ?1", "ti",
                test->address, (gint64)adoption->tests[number]);
    }
}

static guint32 adopt_failure(Adoption *adoption, guint32 number)
{
    Store *store = adoption->store;
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->failure_numbers, GUINT_TO_POINTER(number)));
    g_auto(Failure) failure = {0};
    if (id || store->error || !failure_load(adoption->failures, number, &failure, &store->error))
        return (guint32)id;
    gint64 digest = digest_pair(failure.message, failure.text);
    if (!(id = sql_run(store, "SELECT id FROM failure WHERE digest = ?", "i", digest))) {
        sql_run(store, "INSERT INTO failure (digest, message, text) VALUES (?, ?, ?)", "itt", digest,
                failure.message, failure.text);
        id = last_id(store);
    }
    g_hash_table_insert(adoption->failure_numbers, GUINT_TO_POINTER(number), GUINT_TO_POINTER(id));
    return (guint32)id;
}

static void meet_stored_test(void *data, guint32 stored_number, const Test *stored)
{
    Adoption *adoption = data;
    adoption->tests[test_numbers_find(adoption->test_numbers, stored->id)] = stored_number;
    g_autoptr(Json) derived = adoption->rules_changed ? derive_facets(adoption, stored) : NULL;
    if (adoption->rules_changed)
        sql_run(adoption->store, "UPDATE test SET derived = ? WHERE id = ?", "ti",
                derived ? json_line(derived) : NULL, (gint64)stored_number);
}

/* Returns whether the store lacks it. */
static bool want_test(Adoption *adoption, guint32 test)
{
    bool is_new = !adoption->tests[test];
    if (is_new)
        adoption->tests[test] = WANTED;
    return is_new;
}

/* One pass over the stored tests finds those that the runs have too, and the rest are added. */
static void adopt_tests(Adoption *adoption, const GPtrArray *runs)
{
    bool has_new = false;
    sql_visit_tests(adoption->store, meet_stored_test, adoption);
    for (guint r = 0; r < runs->len; r++) {
        const Run *run = runs->pdata[r];
        for (guint i = 0; i < run->rows->len; i++)
            has_new |= want_test(adoption, run_row(run, i)->test);
        if (run->unpulled)
            TEST_SET_EACH (test, run->unpulled->tests)
                has_new |= want_test(adoption, test);
    }
    g_autoptr(GError) fault = NULL;
    if ((has_new || test_numbers_has_addresses(adoption->test_numbers)) &&
        !test_numbers_visit(adoption->test_numbers, adopt_test, adoption, &fault) && !adoption->store->error)
        adoption->store->error = g_steal_pointer(&fault);
}

bool store_adopt(Store *store, const Arrivals *arrivals, const FacetRules *rules, GError **error)
{
    g_autoptr(TestNumbers) own =
        arrivals->test_numbers ? NULL : test_numbers_of_history(arrivals->history, error);
    TestNumbers *test_numbers = own ? own : arrivals->test_numbers;
    if (!test_numbers)
        return false;
    g_autoptr(Deriver) deriver = deriver_new(rules);
    g_autofree guint32 *tests = g_new0(guint32, test_numbers_end(test_numbers));
    g_autoptr(GHashTable) suites = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) facet_sets =
        g_hash_table_new_full(facets_hash, facets_equal, (GDestroyNotify)facets_free, NULL);
    g_autoptr(GHashTable) failure_numbers = g_hash_table_new(NULL, NULL);
    g_autofree char *fingerprint = facet_rules_fingerprint(rules);
    Adoption adoption = {
        store,
        test_numbers,
        arrivals->failures,
        deriver,
        tests,
        suites,
        facet_sets,
        failure_numbers,
        !sql_run(store, "SELECT value = ? FROM setting WHERE name = 'facet_rules'", "t", fingerprint)};
    sql_run(store, "INSERT OR REPLACE INTO setting VALUES ('facet_rules', ?)", "t", fingerprint);
    adopt_tests(&adoption, arrivals->runs);
    for (guint r = 0; r < arrivals->runs->len && !store->error; r++) {
        const Run *run = arrivals->runs->pdata[r];
        GArray *rows = run->rows;
        if (run->unpulled)
            unpulled_renumber(run->unpulled, tests);
        for (guint i = 0; i < rows->len; i++) {
            Row *row = &g_array_index(rows, Row, i);
            row->test = tests[row->test];
            row->facets =
                row->facets ? adopt_facets(&adoption, history_facets(arrivals->history, row->facets)) : 0;
            row->failure = row->failure ? adopt_failure(&adoption, row->failure) : 0;
        }
        rows_fold(rows);
    }
    return sql_check(store, error);
}
