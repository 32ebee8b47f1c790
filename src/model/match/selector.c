#include "model/match/selector.h"

#include "model/match/dtype.h"
#include "model/match/test_forms.h"

enum { MOST_TRIED_IN_TURN = 16 };

/* A clause may name thousands of tests. It lends its patterns. */
struct PatternTable {
    guint count;
    GHashTable *plain_texts;
    GPtrArray *others;
};

static PatternTable *pattern_table_new(const GPtrArray *patterns)
{
    PatternTable *table = g_new(PatternTable, 1);
    *table = (PatternTable){.count = patterns->len,
                            .plain_texts = g_hash_table_new(g_str_hash, g_str_equal),
                            .others = g_ptr_array_new()};
    for (guint i = 0; i < patterns->len; i++) {
        Pattern *pattern = patterns->pdata[i];
        if (pattern_is_plain(pattern))
            g_hash_table_add(table->plain_texts, pattern->text);
        else
            g_ptr_array_add(table->others, pattern);
    }
    return table;
}

static void pattern_table_free(PatternTable *table)
{
    g_hash_table_unref(table->plain_texts);
    g_ptr_array_unref(table->others);
    g_free(table);
}

static void drop_table(const Clause *clause)
{
    g_clear_pointer(&((Clause *)clause)->table, pattern_table_free);
}

static const PatternTable *table_of(const Clause *clause)
{
    if (clause->table && clause->table->count != clause->patterns->len)
        drop_table(clause);
    if (!clause->table)
        ((Clause *)clause)->table = pattern_table_new(clause->patterns);
    return clause->table;
}

static void clause_clear(void *clause)
{
    drop_table(clause);
    g_ptr_array_unref(((Clause *)clause)->patterns);
}

Selector *selector_new(void)
{
    Selector *selector = g_new(Selector, 1);
    selector->clauses = g_array_new(FALSE, FALSE, sizeof(Clause));
    g_array_set_clear_func(selector->clauses, clause_clear);
    return selector;
}

void selector_free(Selector *selector)
{
    g_array_unref(selector->clauses);
    g_free(selector);
}

const Clause *selector_clause(const Selector *selector, const char *key)
{
    for (guint i = 0; i < selector->clauses->len; i++)
        if (g_str_equal(selector_at(selector, i)->key, key))
            return selector_at(selector, i);
    return NULL;
}

static void take_pattern(Selector *selector, const char *key, Pattern *pattern)
{
    const Clause *known = selector_clause(selector, key);
    if (known) {
        drop_table(known);
        g_ptr_array_add(known->patterns, pattern);
        return;
    }
    Clause clause = {.key = g_intern_string(key),
                     .patterns = g_ptr_array_new_with_free_func((GDestroyNotify)pattern_free)};
    g_ptr_array_add(clause.patterns, pattern);
    g_array_append_val(selector->clauses, clause);
}

static bool add_pattern(Selector *selector, const char *key, PatternKind kind, const char *text,
                        GError **error)
{
    Pattern *pattern = pattern_new(kind, text, error);
    if (pattern)
        take_pattern(selector, key, pattern);
    return pattern != NULL;
}

void selector_add_pattern(Selector *selector, const char *key, const Pattern *pattern)
{
    take_pattern(selector, key, pattern_copy(pattern));
}

void selector_add_clause(Selector *selector, const Clause *clause)
{
    for (guint i = 0; i < clause->patterns->len; i++)
        selector_add_pattern(selector, clause->key, clause->patterns->pdata[i]);
}

/* In "a.py::Test*" the wildcard may stand for a class, which is part of the suite. */
static void add_glob_of_classes(Selector *selector, const char *node_id)
{
    g_auto(TestName) parsed = test_name_parse(node_id);
    if (strcspn(parsed.name, "*") < strcspn(parsed.name, "[")) {
        g_autofree char *in_class = g_strconcat(parsed.suite, ".", parsed.name, NULL);
        add_pattern(selector, "test", PATTERN_GLOB, in_class, NULL);
    }
}

static bool add_test(Selector *selector, PatternKind kind, const char *text, GError **error)
{
    if (kind == PATTERN_GLOB && test_is_node_id(text))
        add_glob_of_classes(selector, text);
    g_autofree char *id = test_id_parse(text);
    return add_pattern(selector, "test", kind, id, error);
}

bool selector_add(Selector *selector, const char *key, PatternKind kind, const char *text, GError **error)
{
    if (g_str_equal(key, "test") && (kind == PATTERN_EXACT || kind == PATTERN_GLOB))
        return add_test(selector, kind, text, error);
    bool is_dtype = kind == PATTERN_EXACT && dtype_is_facet(key);
    return add_pattern(selector, key, kind, is_dtype ? dtype_unify(text) : text, error);
}

static Truth accepts_text(const Clause *clause, const char *value)
{
    const GPtrArray *patterns = clause->patterns;
    if (patterns->len > MOST_TRIED_IN_TURN) {
        const PatternTable *table = table_of(clause);
        if (g_hash_table_contains(table->plain_texts, value))
            return TRUTH_TRUE;
        patterns = table->others;
    }
    Truth truth = TRUTH_FALSE;
    for (guint i = 0; i < patterns->len && truth != TRUTH_TRUE; i++)
        truth = truth_or(truth, pattern_matches(patterns->pdata[i], clause->key, value));
    return truth;
}

Truth clause_accepts(const Clause *clause, const char *value)
{
    if (!test_form_is_key(clause->key))
        return accepts_text(clause, value);
    g_autoptr(GPtrArray) forms = test_forms(clause->key, value);
    Truth truth = TRUTH_FALSE;
    for (guint i = 0; i < forms->len && truth != TRUTH_TRUE; i++)
        truth = truth_or(truth, accepts_text(clause, forms->pdata[i]));
    return truth;
}

static Truth clause_matches(const Clause *clause, const Subject *subject)
{
    ValueCursor cursor;
    const char *value = subject_first(subject, clause->key, &cursor);
    if (!value)
        return subject_may_have(subject, clause->key) ? TRUTH_UNKNOWN : TRUTH_FALSE;
    Truth truth = TRUTH_FALSE;
    for (; value && truth != TRUTH_TRUE; value = subject_next(&cursor))
        truth = truth_or(truth, clause_accepts(clause, value));
    return truth;
}

Truth selector_matches(const Selector *selector, const Subject *subject)
{
    Truth truth = TRUTH_TRUE;
    for (guint i = 0; i < selector->clauses->len && truth != TRUTH_FALSE; i++)
        truth = truth_and(truth, clause_matches(selector_at(selector, i), subject));
    return truth;
}

static void describe_clause(GString *text, const Clause *clause)
{
    g_string_append(text, clause->key);
    for (guint i = 0; i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        if (i > 0)
            g_string_append_c(text, '|');
        if (pattern->kind == PATTERN_REGEX)
            g_string_append_c(text, '~');
        else if (i == 0 && !pattern->range)
            g_string_append_c(text, '=');
        g_string_append(text, pattern->text);
    }
}

bool pattern_names_test(const Pattern *pattern, const char *key)
{
    bool is_literal = pattern->kind == PATTERN_EXACT || pattern->kind == PATTERN_CASELESS;
    return is_literal && (g_str_equal(key, "test") || g_str_equal(key, "name"));
}

bool selector_names_tests(const Selector *selector)
{
    for (guint i = 0; i < selector->clauses->len; i++) {
        const Clause *clause = selector_at(selector, i);
        bool names_all = true;
        for (guint j = 0; j < clause->patterns->len; j++)
            names_all &= pattern_names_test(clause->patterns->pdata[j], clause->key);
        if (names_all)
            return true;
    }
    return false;
}

void selector_append_description(const Selector *selector, GString *text)
{
    for (guint i = 0; i < selector->clauses->len; i++) {
        if (i > 0)
            g_string_append_c(text, ' ');
        describe_clause(text, selector_at(selector, i));
    }
}

char *selector_describe(const Selector *selector)
{
    GString *text = g_string_new(NULL);
    selector_append_description(selector, text);
    return g_string_free(text, FALSE);
}
