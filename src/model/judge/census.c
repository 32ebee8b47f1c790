#include "model/judge/census.h"

#include "base/order.h"

enum {
    /* A run that has lost half of its tests, and at least this many, must be confirmed by another. */
    LEAST_SUSPECT_LOSS = 10,
};

/* Runs of different sorts list different tests, so each is compared only with its own sort. */
typedef enum { SORT_ORDINARY, SORT_LIFTED, SORT_LIST, SORT_COUNT } RunSort;

typedef struct {
    const Run *newest, *newest_showing_skips, *newest_showing_deselected;
    const Run *cut_short;
    const Run *first_complete;
    const Run *newest_run; /* complete or not */
    const Run *list;       /* one that it shares with other environments; used if `newest` is NULL */
    bool list_is_checked;

    guint trusted_size[SORT_COUNT], doubted_size[SORT_COUNT];
} Census;

struct Censuses {
    const History *history;
    const Environments *environments;
    const SkipsShown *shows_skips;
    GHashTable *by_environment;
    const Run *common_list;
};

static Census *census_of(Censuses *censuses, const Environment *environment)
{
    Census *census = g_hash_table_lookup(censuses->by_environment, environment);
    if (!census) {
        census = g_new0(Census, 1);
        g_hash_table_insert(censuses->by_environment, (Environment *)environment, census);
    }
    return census;
}

static RunSort sort_of(const Run *run)
{
    if (run->kind == RUN_LIST)
        return SORT_LIST;
    return run->lifted ? SORT_LIFTED : SORT_ORDINARY;
}

static bool looks_cut_short(const Census *census, const Run *run)
{
    guint outcomes[OUTCOME_COUNT];
    guint size = run_count(run, outcomes);
    guint usual = census->trusted_size[sort_of(run)];
    if (run->extent.may_have_stopped_early && usual)
        return size < usual;
    if (run->extent.may_have_stopped_early)
        return outcomes[OUTCOME_FAIL] + outcomes[OUTCOME_ERROR] <= MOST_FAILURES_BEFORE_STOP;
    bool has_shrunk = size < usual / 2 && usual - size >= LEAST_SUSPECT_LOSS;
    bool is_confirmed = size == census->doubted_size[sort_of(run)];
    return has_shrunk && !is_confirmed;
}

/* A harness that deselects tests leaves them out of its lists too. */
static bool would_show_deselected(const Run *run, SkipsShown shows_skips)
{
    return run->lifted || (run->kind == RUN_LIST && shows_skips.deselected);
}

static void add_complete_run(Census *census, const Run *run, SkipsShown shows_skips)
{
    if (looks_cut_short(census, run)) {
        census->cut_short = run;
        census->doubted_size[sort_of(run)] = run_count(run, NULL);
        return;
    }
    census->cut_short = NULL;
    census->trusted_size[sort_of(run)] = run_count(run, NULL);
    census->doubted_size[sort_of(run)] = 0;
    census->newest = run;
    if (shows_skips.any || sort_of(run) != SORT_ORDINARY)
        census->newest_showing_skips = run;
    if (would_show_deselected(run, shows_skips))
        census->newest_showing_deselected = run;
    if (!census->first_complete)
        census->first_complete = run;
}

static void add_run(Censuses *censuses, const Run *run, SkipsShown shows_skips)
{
    const Membership *membership = environments_membership(censuses->environments, run);
    bool is_complete = run_is_complete(run);
    for (guint i = 0; i < membership->legs->len; i++) {
        Census *census = census_of(censuses, ((Environment *)membership->legs->pdata[i])->current);
        if (membership->fit != FIT_AMBIGUOUS) {
            census->newest_run = run;
            if (is_complete)
                add_complete_run(census, run, shows_skips);
        } else if (is_complete && run->kind == RUN_LIST) {
            census->list = run;
        }
    }
}

static int compare_turns(const void *a, const void *b)
{
    return order_numbers((*(Run *const *)a)->standing.pass_turn, (*(Run *const *)b)->standing.pass_turn);
}

/* Once results come without a config too, `default` is a config like any other, and its lists are its own. */
static bool has_results_without_config(const History *history)
{
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        if (run->kind != RUN_LIST && g_str_equal(run->config, DEFAULT_CONFIG))
            return true;
    }
    return false;
}

Censuses *censuses_new(const History *history, const Environments *environments,
                       const SkipsShown *shows_skips)
{
    Censuses *censuses = g_new0(Censuses, 1);
    censuses->history = history;
    censuses->shows_skips = shows_skips;
    censuses->environments = environments;
    censuses->by_environment = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (guint i = 0; i < history_run_count(history); i++)
        if (run_counts(history_run(history, i)))
            g_ptr_array_add(runs, history_run(history, i));
    g_ptr_array_sort(runs, compare_turns);
    bool lists_are_common = !has_results_without_config(history);
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = runs->pdata[i];
        add_run(censuses, run, shows_skips[run->index]);
        if (lists_are_common && g_str_equal(run->config, DEFAULT_CONFIG) && run_is_complete(run))
            censuses->common_list = run;
    }
    return censuses;
}

void censuses_free(Censuses *censuses)
{
    g_hash_table_unref(censuses->by_environment);
    g_free(censuses);
}

bool censuses_have_common_list(const Censuses *censuses)
{
    return censuses->common_list != NULL;
}

static bool has_every_test_of(const History *history, const Run *list, const Run *run)
{
    g_autoptr(GArray) listed = history_read_run(history, list, NULL);
    g_autoptr(GArray) rows = history_read_run(history, run, NULL);
    if (!listed || !rows)
        return false;
    g_autoptr(TestSet) listed_tests = run_test_set(list, listed);
    g_autoptr(TestSet) tests = run_test_set(run, rows);
    return test_set_has_all(listed_tests, tests);
}

/* An environment whose newest run has a test that the list lacks has tests of its own. */
static const Run *shared_list_of(const Censuses *censuses, Census *census)
{
    if (census->list_is_checked)
        return census->list;
    census->list_is_checked = true;
    if (!census->list)
        census->list = censuses->common_list;
    if (census->list && census->newest_run &&
        !has_every_test_of(censuses->history, census->list, census->newest_run))
        census->list = NULL;
    return census->list;
}

const Run *census_newest(Censuses *censuses, const Entry *entry, const Environment *environment)
{
    Census *census = census_of(censuses, environment);
    bool is_deselected = entry && entry->expect == EXPECT_SKIP && entry_is_shown(entry, SHOWN_ABSENT);
    if (!census->newest) {
        const Run *list = shared_list_of(censuses, census);
        bool may_lack_it =
            list && is_deselected && !would_show_deselected(list, censuses->shows_skips[list->index]);
        return may_lack_it ? NULL : list;
    }
    if (is_deselected)
        return census->newest_showing_deselected;
    return entry && entry->expect == EXPECT_SKIP ? census->newest_showing_skips : census->newest;
}

static bool is_from_before(const Censuses *censuses, const Run *run, const Entry *entry)
{
    return entry && !lineage_had_entry(history_lineage(censuses->history), run, entry, NULL);
}

const Run *census_for(Censuses *censuses, const Entry *entry, const Environment *environment)
{
    const Run *run = census_newest(censuses, entry, environment);
    return run && !is_from_before(censuses, run, entry) ? run : NULL;
}

const Run *census_cut_short(Censuses *censuses, const Environment *environment)
{
    return census_of(censuses, environment)->cut_short;
}

static bool has_sighting_in(const TestRecord *record, const Run *run, const Environment *environment)
{
    /* It is most often the environment's newest, and the search below is slow among many environments. */
    guint count;
    const CellVisit *visits = test_record_visits(record, environment, &count);
    if (count && visits[count - 1].sighting->run == run)
        return true;
    for (guint i = record->results->count; i-- > 0;)
        if (record->results->sightings[i].run == run)
            return true;
    return false;
}

/* Whether the census shows a change that took the test away, and that is still in force. */
static bool ends_visits(const Lineage *lineage, const Run *census, const CellVisit *visits, guint count)
{
    for (guint i = 0; i < count; i++) {
        const Run *run = visits[i].sighting->run;
        if (!lineage_follows(lineage, census, run))
            return false;
        if (run_has_same_code(census, run) && !run_has_other_packages(census, run) &&
            facets_equal(census->tags, run->tags))
            return false;
    }
    return !lineage_fix_was_undone(lineage, visits[count - 1].sighting->run, census, census);
}

/* Whether the test, which only other environments have had, may have been written after the census. */
static bool may_be_newer(Censuses *censuses, const TestRecord *record, const Run *census)
{
    const Lineage *lineage = history_lineage(censuses->history);
    const Run *first = record->results->sightings[0].run;
    if (first->standing.pass_turn < census->standing.pass_turn)
        return false;
    if (lineage_has_other_code(lineage, first, census))
        return true;
    const Environment *home = environments_home_of(censuses->environments, first);
    const Run *complete = home ? census_of(censuses, home)->first_complete : NULL;
    return complete && complete->standing.pass_turn < first->standing.pass_turn;
}

static bool follows_every_sighting(const Lineage *lineage, const Run *list, const TestRecord *record)
{
    for (guint i = 0; i < record->results->count; i++)
        if (!lineage_follows(lineage, list, record->results->sightings[i].run))
            return false;
    return true;
}

static bool shows_it_gone(Censuses *censuses, const TestRecord *record, const Run *census,
                          const Environment *environment)
{
    const Lineage *lineage = history_lineage(censuses->history);
    guint count;
    const CellVisit *visits = test_record_visits(record, environment, &count);
    /* Only an environment's own complete run can end a test that was seen there. */
    if (!census_of(censuses, environment)->newest)
        return !count && follows_every_sighting(lineage, census, record);
    return count ? ends_visits(lineage, census, visits, count) : !may_be_newer(censuses, record, census);
}

static bool has_cell(Censuses *censuses, const TestRecord *record, const Entry *entry,
                     const Environment *environment)
{
    if (!record->results->count)
        return false;
    const Run *census = census_newest(censuses, entry, environment);
    if (!census || has_sighting_in(record, census, environment))
        return true;
    return !shows_it_gone(censuses, record, census, environment) || is_from_before(censuses, census, entry);
}

/* Entries go by names, so a name can be gone although its twin lives on. */
bool census_has_cell(Censuses *censuses, const TestRecord *record, const Entry *entry,
                     const Environment *environment)
{
    if (!history_twins(censuses->history, record->test))
        return has_cell(censuses, record, entry, environment);
    g_auto(TestRecord) alone = test_record_open_alone(record->source, record->test);
    return has_cell(censuses, &alone, entry, environment);
}
