#include "model/judge/near_miss_values.h"

#include "model/judge/spelling.h"

/* The values that tests have for one facet. */
typedef struct {
    GHashTable *as_given;
    GHashTable *by_spelling;
} KnownValues;

struct ValueSpellings {
    const HistoryIndex *index;
    GHashTable *by_key; /* of KnownValues; NULL until it is needed, since it takes a pass over every test */
    GString *scratch;
};

static void known_values_free(void *data)
{
    KnownValues *values = data;
    g_hash_table_unref(values->by_spelling);
    g_hash_table_unref(values->as_given);
    g_free(values);
}

ValueSpellings *value_spellings_new(const HistoryIndex *index)
{
    ValueSpellings *spellings = g_new0(ValueSpellings, 1);
    spellings->index = index;
    spellings->scratch = g_string_new(NULL);
    return spellings;
}

void value_spellings_free(ValueSpellings *spellings)
{
    g_clear_pointer(&spellings->by_key, g_hash_table_unref);
    g_string_free(spellings->scratch, TRUE);
    g_free(spellings);
}

static void add_value(ValueSpellings *spellings, const char *key, const char *value)
{
    KnownValues *values = g_hash_table_lookup(spellings->by_key, key);
    if (!values) {
        values = g_new(KnownValues, 1);
        values->as_given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        values->by_spelling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_hash_table_insert(spellings->by_key, g_strdup(key), values);
    }
    if (g_hash_table_contains(values->as_given, value))
        return;
    char *kept = g_strdup(value);
    g_hash_table_add(values->as_given, kept);
    spelling_of_value(spellings->scratch, value);
    g_hash_table_insert(values->by_spelling, g_strdup(spellings->scratch->str), kept);
}

static void add_values(ValueSpellings *spellings, const Facets *facets, GHashTable *named_keys)
{
    FACETS_EACH (facet, facets)
        if (g_hash_table_contains(named_keys, facet.key))
            add_value(spellings, facet.key, facet.value);
}

static void collect_values(ValueSpellings *spellings)
{
    const History *history = spellings->index->history;
    spellings->by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_values_free);
    g_autoptr(GHashTable) named_keys = registry_named_keys(spellings->index->registry);
    g_autoptr(Deriver) deriver = deriver_new(spellings->index->registry->rules);
    deriver_focus(deriver, named_keys, NULL);
    for (guint32 number = 1; number < history_facets_end(history); number++)
        add_values(spellings, history_facets(history, number), named_keys);
    for (guint32 number = 1; number < history_test_end(history); number++) {
        Subject subject = {.test = history_test(history, number)};
        if (!subject.test->id)
            continue;
        deriver_fill(deriver, &subject);
        add_value(spellings, "suite", subject.test->suite);
        add_values(spellings, subject.layers[LAYER_RULES], named_keys);
        add_values(spellings, subject.layers[LAYER_CATALOGS], named_keys);
    }
}

static char *explain_value(ValueSpellings *spellings, const char *key, const char *value)
{
    if (!spellings->by_key)
        collect_values(spellings);
    const KnownValues *values = g_hash_table_lookup(spellings->by_key, key);
    if (!values || g_hash_table_contains(values->as_given, value))
        return NULL;
    spelling_of_value(spellings->scratch, value);
    const char *other = g_hash_table_lookup(values->by_spelling, spellings->scratch->str);
    if (!other || !spellings->scratch->len)
        return NULL;
    return g_strdup_printf("its %s '%s' may be another spelling of '%s'", key, value, other);
}

char *value_spellings_explain(ValueSpellings *spellings, const Entry *entry)
{
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        const Clause *clause = selector_at(entry->match, i);
        if (facet_key_is_built_in(clause->key) && !g_str_equal(clause->key, "suite"))
            continue;
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            char *why =
                pattern->kind == PATTERN_EXACT ? explain_value(spellings, clause->key, pattern->text) : NULL;
            if (why)
                return why;
        }
    }
    return NULL;
}
