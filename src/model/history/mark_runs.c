#include "model/history/mark_runs.h"

#include "base/text.h"

/* The loader's guess is a name and its variants. */
enum { GUESSED_PATTERNS = 2 };

typedef struct {
    Entry *entry;
    char *version;
    GHashTable *tests;     /* ids; without parameters, unless the mark is on some */
    GHashTable *passed_by; /* ids */
    GPtrArray *listings;   /* the runs that show its tests */
} MarkFacts;

bool run_is_of_marks(const Run *run)
{
    return run->kind == RUN_LIST && run->files->len == 1 &&
           g_str_equal(run_file(run, 0)->name, MARK_RUN_FILE);
}

char *mark_version(const SourceMark *mark)
{
    return g_strconcat(mark->key, ":", text_or(mark->function_digest, ""), NULL);
}

static void facts_free(void *data)
{
    MarkFacts *facts = data;
    g_free(facts->version);
    g_hash_table_unref(facts->tests);
    g_hash_table_unref(facts->passed_by);
    g_ptr_array_unref(facts->listings);
    g_free(facts);
}

static MarkFacts *facts_new(Entry *entry)
{
    MarkFacts *facts = g_new(MarkFacts, 1);
    facts->entry = entry;
    facts->version = mark_version(entry->mark);
    facts->tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    facts->passed_by = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    facts->listings = g_ptr_array_new();
    return facts;
}

static char *id_without_parameters(const Test *test)
{
    return g_strndup(test->id, strlen(test->id) - strlen(test->name) + strcspn(test->name, "["));
}

static void note_positions(SourceMark *mark, const Test *test, const Facets *facets)
{
    if (!mark->positions)
        mark->positions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(mark->positions, g_strdup(test->id),
                        g_strdup(text_or(facets_get(facets, MARK_FACET_POSITIONS), " ")));
}

/* `by_name` has each MarkFacts under its key and its version. */
static void note_row(GHashTable *by_name, const Run *run, const Test *test, const Facets *facets)
{
    FACETS_EACH (facet, facets) {
        MarkFacts *facts = g_hash_table_lookup(by_name, facet.value);
        if (!facts)
            continue;
        SourceMark *mark = facts->entry->mark;
        if (g_str_equal(facet.key, MARK_FACET_HAS) && !g_ptr_array_find(facts->listings, run, NULL))
            g_ptr_array_add(facts->listings, (Run *)run);
        if (g_str_equal(facet.key, MARK_FACET_HAS) && mark->form == MARK_ON_PARAMETERS)
            g_hash_table_add(facts->tests, g_strdup(test->id));
        else if (g_str_equal(facet.key, MARK_FACET_HAS))
            g_hash_table_add(facts->tests, id_without_parameters(test));
        else if (g_str_equal(facet.key, MARK_FACET_IS_WHOLE))
            mark->is_collected = mark->is_traceable;
        else if (g_str_equal(facet.key, MARK_FACET_IS_PLACED))
            note_positions(mark, test, facets);
        else if (g_str_equal(facet.key, MARK_FACET_PASSED_BY))
            g_hash_table_add(facts->passed_by, g_strdup(test->id));
    }
}

static void add_test(Selector *selector, PatternKind kind, const char *text)
{
    g_autoptr(Pattern) pattern = pattern_new(kind, text, NULL);
    selector_add_pattern(selector, "test", pattern);
}

static GList *sorted_keys(GHashTable *set)
{
    return g_list_sort(g_hash_table_get_keys(set), (GCompareFunc)strcmp);
}

static bool is_guessed(const Clause *clause, const char *id)
{
    for (guint i = 0; i < MIN(clause->patterns->len, GUESSED_PATTERNS); i++)
        if (pattern_matches(clause->patterns->pdata[i], clause->key, id) == TRUTH_TRUE)
            return true;
    return false;
}

static void rewrite_match(const MarkFacts *facts)
{
    Entry *entry = facts->entry;
    const Clause *clause = selector_clause(entry->match, "test");
    bool is_exact = entry->mark->form == MARK_ON_PARAMETERS;
    g_ptr_array_set_size(clause->patterns, is_exact ? 0 : GUESSED_PATTERNS);
    g_autoptr(GList) ids = sorted_keys(facts->tests);
    for (const GList *id = ids; id; id = id->next) {
        if (!is_exact && is_guessed(clause, id->data))
            continue;
        g_autofree char *variants = g_strconcat(id->data, "[*]", NULL);
        add_test(entry->match, PATTERN_EXACT, id->data);
        if (!is_exact)
            add_test(entry->match, PATTERN_GLOB, variants);
    }
}

static void rewrite_excepts(const MarkFacts *facts)
{
    g_autoptr(GList) ids = sorted_keys(facts->passed_by);
    g_ptr_array_set_size(facts->entry->excepts, 0);
    if (!ids)
        return;
    Selector *except = selector_new();
    for (const GList *id = ids; id; id = id->next)
        add_test(except, PATTERN_EXACT, id->data);
    g_ptr_array_add(facts->entry->excepts, except);
}

/* Maps a function's name to the MarkFacts of the marks that a new test of that name may have. */
static GHashTable *index_inheritable(const GPtrArray *all)
{
    GHashTable *by_function =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < all->len; i++) {
        MarkFacts *facts = all->pdata[i];
        const SourceMark *mark = facts->entry->mark;
        bool may_spread = mark->is_in_class || mark->form == MARK_ON_PARAMETERS;
        g_autoptr(GList) ids = may_spread ? g_hash_table_get_keys(facts->tests) : NULL;
        for (const GList *id = ids; id; id = id->next) {
            g_autofree char *function = g_strndup(id->data, strcspn(id->data, "["));
            const char *separator = g_strrstr(function, "::");
            char *name = (char *)g_intern_string(separator ? separator + strlen("::") : function);
            if (!g_hash_table_contains(by_function, name))
                g_hash_table_insert(by_function, name, g_ptr_array_new());
            if (!g_ptr_array_find(g_hash_table_lookup(by_function, name), facts, NULL))
                g_ptr_array_add(g_hash_table_lookup(by_function, name), facts);
        }
    }
    return by_function;
}

/* Runs arrive from other machines in any order, so their numbers cannot tell. */
static bool is_seen_by_listing(const History *history, const MarkFacts *facts, const Run *run)
{
    for (guint i = 0; i < facts->listings->len; i++) {
        const Run *listing = facts->listings->pdata[i];
        if (listing == run || lineage_follows(history_lineage(history), listing, run))
            return true;
    }
    return false;
}

static GPtrArray *find_runs_with(const History *history, guint32 test)
{
    GPtrArray *runs = g_ptr_array_new();
    g_autoptr(TestResults) results = history_results(history, test);
    for (guint i = 0; i < results->count; i++)
        g_ptr_array_add(runs, (Run *)results->sightings[i].run);
    for (guint i = 0; i < history_run_count(history); i++)
        if (run_left_unpulled(history_run(history, i), test))
            g_ptr_array_add(runs, history_run(history, i));
    return runs;
}

static bool is_newer_than_listings(const History *history, const MarkFacts *facts, guint32 test)
{
    g_autoptr(GPtrArray) runs = find_runs_with(history, test);
    bool is_in_suite = false;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        if (run_is_foreign(run))
            continue;
        if (is_seen_by_listing(history, facts, run))
            return false;
        is_in_suite |= run->kind != RUN_VERIFY && !run_is_of_marks(run);
    }
    return is_in_suite;
}

/* A subclass that was written after the last listing has the marks of its base, and a new parameter is
 * combined with those that are marked. */
static void find_unlisted(const History *history, const GPtrArray *all)
{
    g_autoptr(GHashTable) by_function = index_inheritable(all);
    for (guint32 number = 1; g_hash_table_size(by_function) && number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        g_autofree char *name = test->id ? g_strndup(test->name, strcspn(test->name, "[")) : NULL;
        const GPtrArray *marks = name ? g_hash_table_lookup(by_function, name) : NULL;
        for (guint i = 0; marks && i < marks->len; i++) {
            const MarkFacts *facts = marks->pdata[i];
            if (clause_accepts(selector_clause(facts->entry->match, "test"), test->id) != TRUTH_TRUE &&
                is_newer_than_listings(history, facts, number))
                facts->entry->mark->unlisted = g_intern_string(test->id);
        }
    }
}

/* Returns whether any run had a listing. On another branch, other tests may have the same mark. */
static bool read_runs(const History *history, GHashTable *by_name)
{
    bool has_listing = false;
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (!run_is_of_marks(run) || !run_counts(run))
            continue;
        g_autoptr(GArray) rows = history_read_run(history, run, NULL);
        for (guint j = 0; rows && j < rows->len; j++) {
            const Facets *facets = history_facets(history, rows_at(rows, j)->facets);
            note_row(by_name, run, history_test(history, rows_at(rows, j)->test), facets);
            has_listing |= facets_get(facets, MARK_FACET_HAS) != NULL;
        }
    }
    return has_listing;
}

static bool has_run_of_suite(const History *history)
{
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (run->kind != RUN_VERIFY && !run_is_of_marks(run))
            return true;
    }
    return false;
}

void mark_runs_apply(const History *history, Registry *registry)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(facts_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < registry->entries->len; i++) {
        Entry *entry = registry->entries->pdata[i];
        if (!entry->mark)
            continue;
        MarkFacts *facts = facts_new(entry);
        entry->mark->unlisted = NULL;
        g_ptr_array_add(all, facts);
        g_hash_table_insert(by_name, entry->mark->key, facts);
        g_hash_table_insert(by_name, facts->version, facts);
    }
    if (!all->len || !read_runs(history, by_name))
        return;
    for (guint i = 0; i < all->len; i++) {
        const MarkFacts *facts = all->pdata[i];
        if (g_hash_table_size(facts->tests))
            rewrite_match(facts);
        rewrite_excepts(facts);
    }
    if (has_run_of_suite(history))
        find_unlisted(history, all);
}
