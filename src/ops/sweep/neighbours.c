#include "ops/sweep/neighbours.h"

#include "import/import.h"
#include "ops/verify/costly_tests.h"

typedef struct {
    const Runner *runner;
    GHashTable *freed_ids;
    GHashTable *freed_suites;
    GHashTable *kept_ids;
    GPtrArray *line_names; /* lent: what the edited lines of plain and guessed lists say */
    GHashTable *numbers;   /* of the neighbourhoods that have a freed test, by their names */
} Search;

/* Gives lent Tests. */
static GPtrArray *list_candidates(const TestBed *bed, const RunnerListing *listing)
{
    const History *history = bed->project->history;
    GPtrArray *tests = g_ptr_array_new();
    for (guint i = 0; listing && i < listing->selected->len; i++)
        g_ptr_array_add(tests, &((Target *)listing->selected->pdata[i])->test);
    for (guint32 number = 1; !listing && number < history_test_end(history); number++)
        if (history_test(history, number)->id)
            g_ptr_array_add(tests, (Test *)history_test(history, number));
    return tests;
}

/* A list may leave its tests out of the listing. */
static void add_freed_tests(const History *history, const GPtrArray *edits, Search *search,
                            GPtrArray *candidates)
{
    for (guint e = 0; e < edits->len; e++) {
        const GArray *tests = ((FreeingEdit *)edits->pdata[e])->tests;
        for (guint i = 0; i < tests->len; i++) {
            const Test *test = history_test(history, g_array_index(tests, guint32, i));
            g_hash_table_add(search->freed_ids, (char *)test->id);
            g_hash_table_add(search->freed_suites, (char *)test->suite);
            g_ptr_array_add(candidates, (Test *)test);
        }
    }
}

static void add_kept_tests(const History *history, const GArray *kept, Search *search, GPtrArray *candidates)
{
    for (guint i = 0; i < kept->len; i++) {
        const Test *test = history_test(history, g_array_index(kept, guint32, i));
        g_hash_table_add(search->kept_ids, (char *)test->id);
        g_ptr_array_add(candidates, (Test *)test);
    }
}

static void add_line_names(const Entry *entry, Search *search)
{
    const Clause *clause = selector_clause(entry->match, "name");
    if (!clause)
        clause = selector_clause(entry->match, "test");
    bool may_be_read_otherwise = import_is_plain_line(entry) || entry_is_guessed(entry);
    for (guint i = 0; clause && may_be_read_otherwise && i < clause->patterns->len; i++) {
        const Pattern *pattern = clause->patterns->pdata[i];
        if (pattern->kind == PATTERN_EXACT)
            g_ptr_array_add(search->line_names, pattern->text);
    }
}

/* Many harnesses take a line for a prefix or a substring, so its edit may free this test too. */
static bool holds_line_name(const Search *search, const Test *test)
{
    for (guint i = 0; i < search->line_names->len; i++) {
        const char *name = search->line_names->pdata[i];
        if (strstr(test->id, name) || (test->address && strstr(test->address, name)))
            return true;
    }
    return false;
}

/* It goes by suite, as the history may not know a test's file. */
static void number_neighbourhoods(const Search *search, const GPtrArray *candidates)
{
    for (guint i = 0; i < candidates->len && search->runner->neighbourhood_of; i++) {
        const Test *test = candidates->pdata[i];
        if (!g_hash_table_contains(search->freed_suites, test->suite))
            continue;
        g_autofree char *name = search->runner->neighbourhood_of(test);
        guint number = g_hash_table_size(search->numbers) + 1;
        if (!g_hash_table_contains(search->numbers, name))
            g_hash_table_insert(search->numbers, g_steal_pointer(&name), GUINT_TO_POINTER(number));
    }
}

/* 0 if no freed test is in it. */
static guint neighbourhood_of(const Search *search, const Test *test)
{
    if (!search->runner->neighbourhood_of)
        return 0;
    g_autofree char *name = search->runner->neighbourhood_of(test);
    return GPOINTER_TO_UINT(g_hash_table_lookup(search->numbers, name));
}

static void add_one_unmasked(const TestBed *bed, const GPtrArray *candidates, GPtrArray *targets)
{
    g_autoptr(StandingMasks) masks = standing_masks_new(bed);
    for (guint i = 0; i < candidates->len && !targets->len; i++) {
        const Test *test = candidates->pdata[i];
        bool is_masked = standing_masks_of(masks, history_find_test(bed->project->history, test->id))->len;
        if (!is_masked && !runner_refusal(bed->setup.settings, test))
            g_ptr_array_add(targets, target_new(test));
    }
}

GPtrArray *neighbours_find(const TestBed *bed, const RunnerListing *listing, const GPtrArray *edits)
{
    g_autoptr(GHashTable) freed_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) freed_suites = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) kept_ids = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) line_names = g_ptr_array_new();
    Search search = {.runner = test_bed_runner(bed),
                     .kept_ids = kept_ids,
                     .line_names = line_names,
                     .freed_ids = freed_ids,
                     .freed_suites = freed_suites,
                     .numbers = numbers};
    g_autoptr(GPtrArray) candidates = list_candidates(bed, listing);
    add_freed_tests(bed->project->history, edits, &search, candidates);
    for (guint i = 0; i < edits->len; i++) {
        const FreeingEdit *freeing = edits->pdata[i];
        add_kept_tests(bed->project->history, freeing->kept, &search, candidates);
        add_line_names(freeing->edit->entry, &search);
    }
    number_neighbourhoods(&search, candidates);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *targets = targets_new();
    for (guint i = 0; i < candidates->len; i++) {
        const Test *test = candidates->pdata[i];
        guint neighbourhood = neighbourhood_of(&search, test);
        bool is_kept = g_hash_table_contains(kept_ids, test->id);
        bool is_wanted = neighbourhood || is_kept || g_hash_table_contains(freed_ids, test->id) ||
                         holds_line_name(&search, test);
        if (!is_wanted || runner_refusal(bed->setup.settings, test) ||
            !g_hash_table_add(taken, (char *)test->id))
            continue;
        if (costly_entry_of_test(bed, history_find_test(bed->project->history, test->id)))
            continue;
        Target *target = target_new(test);
        target->neighbourhood = neighbourhood;
        target->stays_masked = is_kept;
        g_ptr_array_add(targets, target);
    }
    add_one_unmasked(bed, candidates, targets);
    return targets;
}
