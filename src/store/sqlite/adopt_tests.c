#include "store/sqlite/adopt_tests.h"

#include "store/sqlite/test_inserts.h"
#include "store/sqlite/test_keys.h"

typedef enum { NEEDS_NOTHING, NEEDS_ADDRESS, NEEDS_STORING } TestNeed;

typedef struct {
    Store *store;
    TestNumbers *test_numbers;
    Deriver *deriver;
    TestInserts *inserts;
    /* These two are by the number in `test_numbers`. */
    guint32 *stored;
    guint8 *needs;
    bool has_needs;
    TestKeyWriter keys;
} TestAdoption;

/* NULL if there are none. */
static Json *derive_facets(TestAdoption *adoption, const Test *test)
{
    Subject subject = {.test = test};
    deriver_fill(adoption->deriver, &subject);
    if (facets_is_empty(subject.layers[LAYER_RULES]) && facets_is_empty(subject.layers[LAYER_CATALOGS]))
        return NULL;
    g_autoptr(Facets) derived = subject_flatten(&subject);
    return facets_to_json(derived);
}

static void derive_afresh(void *data, guint32 stored_number, const Test *test)
{
    TestAdoption *adoption = data;
    g_autoptr(Json) derived = derive_facets(adoption, test);
    sql_run(adoption->store, "UPDATE test SET derived = ? WHERE id = ?", "ti",
            derived ? json_line(derived) : NULL, (gint64)stored_number);
}

static void follow_rules(TestAdoption *adoption, const FacetRules *rules)
{
    Store *store = adoption->store;
    g_autofree char *fingerprint = facet_rules_fingerprint(rules);
    if (sql_run(store, "SELECT value = ? FROM setting WHERE name = 'facet_rules'", "t", fingerprint))
        return;
    sql_run(store, "INSERT OR REPLACE INTO setting VALUES ('facet_rules', ?)", "t", fingerprint);
    sql_visit_tests(store, derive_afresh, adoption);
}

static void note_need(TestAdoption *adoption, guint32 number, TestNeed need)
{
    adoption->needs[number] = (guint8)need;
    adoption->has_needs = true;
}

static void meet_stored_key(void *data, guint32 stored_number, const TestKey *stored_key)
{
    TestAdoption *adoption = data;
    guint32 number = test_numbers_find(adoption->test_numbers, stored_key);
    if (!number)
        return;
    adoption->stored[number] = stored_number;
    guint32 address = test_numbers_key(adoption->test_numbers, number)->address;
    if (address && address != stored_key->address)
        note_need(adoption, number, NEEDS_ADDRESS);
}

static void want_test(TestAdoption *adoption, guint32 number)
{
    if (!adoption->stored[number])
        note_need(adoption, number, NEEDS_STORING);
}

static void find_new_tests(TestAdoption *adoption, const Run *run)
{
    for (guint i = 0; i < run->rows->len; i++)
        want_test(adoption, run_row(run, i)->test);
    if (!run->unpulled)
        return;
    TEST_SET_EACH (test, run->unpulled->tests)
        want_test(adoption, test);
}

static guint32 insert_test(TestAdoption *adoption, const Test *test)
{
    g_autoptr(Json) derived = derive_facets(adoption, test);
    return test_inserts_add(adoption->inserts, test, derived ? json_line(derived) : NULL);
}

static void update_address(TestAdoption *adoption, guint32 stored_number, const char *address)
{
    test_inserts_flush(adoption->inserts);
    sql_run(adoption->store, "UPDATE test SET address = ? WHERE id = ?", "ti", address,
            (gint64)stored_number);
}

/* A test that came several times is visited each time, and the visit that has its last address ends its need.
 */
static void meet_need(void *data, guint32 number, const Test *test)
{
    TestAdoption *adoption = data;
    if (adoption->needs[number] == NEEDS_NOTHING)
        return;
    const TestKey *key = test_numbers_key(adoption->test_numbers, number);
    bool has_last_address = test_key_of_address(test->address) == key->address;
    if (adoption->needs[number] == NEEDS_STORING)
        adoption->stored[number] = insert_test(adoption, test);
    else if (has_last_address)
        update_address(adoption, adoption->stored[number], test->address);
    test_keys_put(&adoption->keys, adoption->stored[number], key);
    adoption->needs[number] = has_last_address ? NEEDS_NOTHING : NEEDS_ADDRESS;
}

guint32 *adopt_tests(Store *store, TestNumbers *test_numbers, const GPtrArray *runs, const FacetRules *rules)
{
    g_autoptr(Deriver) deriver = deriver_new(rules);
    g_autoptr(TestInserts) inserts = test_inserts_new(store);
    g_autofree guint8 *needs = g_new0(guint8, test_numbers_end(test_numbers));
    TestAdoption adoption = {
        .store = store,
        .test_numbers = test_numbers,
        .deriver = deriver,
        .inserts = inserts,
        .stored = g_new0(guint32, test_numbers_end(test_numbers)),
        .needs = needs,
        .keys = {.store = store},
    };
    follow_rules(&adoption, rules);
    test_keys_visit(store, meet_stored_key, &adoption);
    for (guint i = 0; i < runs->len; i++)
        find_new_tests(&adoption, runs->pdata[i]);
    g_autoptr(GError) fault = NULL;
    if (adoption.has_needs && !test_numbers_visit(test_numbers, meet_need, &adoption, &fault) &&
        !store->error)
        store->error = g_steal_pointer(&fault);
    test_inserts_flush(inserts);
    test_keys_flush(&adoption.keys);
    return adoption.stored;
}
