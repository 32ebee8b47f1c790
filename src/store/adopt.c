/* Giving the tests, facets and failures of rows from elsewhere their numbers in this store. */
#include "store/sql.h"

typedef struct {
    Store *store;
    const History *source;
    const FailureSource *failures;
    Deriver *deriver;
    guint32 *tests; /* by source number; 0 until it is stored */
    GHashTable *suites, *facet_sets, *failure_numbers;
} Adoption;

static gint64 last_id(const Store *store)
{
    return sqlite3_last_insert_rowid(store->db);
}

static guint32 adopt_facets(Adoption *adoption, const Facets *facets)
{
    if (facets_is_empty(facets))
        return 0;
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

static gint64 adopt_derived_facets(Adoption *adoption, const Test *test)
{
    Subject subject = {.test = test};
    deriver_fill(adoption->deriver, &subject);
    g_autoptr(Facets) derived = subject_flatten(&subject);
    return adopt_facets(adoption, derived);
}

static gint64 adopt_suite(Adoption *adoption, const char *name)
{
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->suites, name));
    if (!id) {
        sql_run(adoption->store, "INSERT OR IGNORE INTO suite (name) VALUES (?)", "t", name);
        id = sql_run(adoption->store, "SELECT id FROM suite WHERE name = ?", "t", name);
        g_hash_table_insert(adoption->suites, (char *)name, GUINT_TO_POINTER(id));
    }
    return id;
}

static guint32 adopt_test(Adoption *adoption, guint32 number)
{
    if (!adoption->tests[number]) {
        const Test *test = history_test(adoption->source, number);
        gint64 suite = adopt_suite(adoption, test->suite), derived = adopt_derived_facets(adoption, test);
        sql_run(adoption->store, "INSERT INTO test (suite, name, address, derived) VALUES (?, ?, ?, ?)",
                "ittn", suite, test->name, test->address, derived);
        adoption->tests[number] = (guint32)last_id(adoption->store);
    }
    return adoption->tests[number];
}

static guint32 adopt_failure(Adoption *adoption, guint32 number)
{
    Store *store = adoption->store;
    gint64 id = GPOINTER_TO_UINT(g_hash_table_lookup(adoption->failure_numbers, GUINT_TO_POINTER(number)));
    g_auto(Failure) failure = {0};
    if (id || !number || store->error || !failure_load(adoption->failures, number, &failure, &store->error))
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

/* One pass over the stored tests finds those that the source has too, and brings each up to date. */
static void meet_stored_tests(Adoption *adoption, bool rules_changed)
{
    Store *store = adoption->store;
    g_autoptr(GString) id = g_string_new(NULL);
    sqlite3_stmt *row = sql_query(store, SQL_ALL_TESTS, "");
    while (sql_step(store, row)) {
        gint64 stored_number = sqlite3_column_int64(row, 0);
        Test stored = sql_test(row, id);
        guint32 number = history_find_test(adoption->source, stored.id);
        const char *address = history_test(adoption->source, number)->address;
        bool readdressed = address && g_strcmp0(address, stored.address) != 0;
        adoption->tests[number] = (guint32)stored_number;
        if (rules_changed) {
            gint64 derived = adopt_derived_facets(adoption, &stored);
            sql_run(store, "UPDATE test SET derived = ? WHERE id = ?", "ni", derived, stored_number);
        }
        if (readdressed)
            sql_run(store, "UPDATE test SET address = ? WHERE id = ?", "ti", address, stored_number);
    }
}

bool store_adopt(Store *store, const History *source, const FailureSource *failures, const FacetRules *rules,
                 GPtrArray *runs, GError **error)
{
    g_autoptr(Deriver) deriver = deriver_new(rules);
    g_autofree guint32 *tests = g_new0(guint32, source->tests->len);
    g_autoptr(GHashTable) suites = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) facet_sets =
        g_hash_table_new_full(facets_hash, facets_equal, (GDestroyNotify)facets_free, NULL);
    g_autoptr(GHashTable) failure_numbers = g_hash_table_new(NULL, NULL);
    Adoption adoption = {store, source, failures, deriver, tests, suites, facet_sets, failure_numbers};

    g_autofree char *fingerprint = facet_rules_fingerprint(rules);
    meet_stored_tests(&adoption, !sql_run(store, "SELECT value = ? FROM setting WHERE name = 'facet_rules'",
                                          "t", fingerprint));
    sql_run(store, "INSERT OR REPLACE INTO setting VALUES ('facet_rules', ?)", "t", fingerprint);
    for (guint r = 0; r < runs->len; r++) {
        GArray *rows = ((Run *)runs->pdata[r])->rows;
        for (guint i = 0; i < rows->len; i++) {
            Row *row = &g_array_index(rows, Row, i);
            row->test = adopt_test(&adoption, row->test);
            row->facets = adopt_facets(&adoption, history_facets(source, row->facets));
            row->failure = adopt_failure(&adoption, row->failure);
        }
        rows_fold(rows);
    }
    return sql_check(store, error);
}
