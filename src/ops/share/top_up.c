#include "ops/share/top_up.h"

#include "model/history/run_parts.h"
#include "model/judge/verdict.h"
#include "ops/share/run_batch.h"

/* What is to be fetched. A member that is NULL leaves nothing out. */
typedef struct {
    RunTest *is_chosen;
    const TestSet *tests; /* numbered as in the store */
    GHashTable *ids;      /* of the same tests */
} Wish;

/* A stored run, and the parcels that it is topped up from. */
typedef struct {
    gint64 number;
    GHashTable *files;  /* those whose results it lacked when it was chosen */
    GPtrArray *parcels; /* their names */
    bool lost_some;     /* `gc` has dropped one of the files from the remote */
    GPtrArray *parts;   /* what has arrived of those parcels; lent from the batch */
    guint answers;      /* how many have arrived, or were refused */
} Refill;

typedef struct {
    const TopUp *top_up;
    GArray *refills;
    guint stored;   /* how many of those are done with */
    guint answered; /* how many have all their answers */
    const Wish *wish;
    RunBatch batch;
} Refilling;

static void refill_clear(void *data)
{
    Refill *refill = data;
    g_hash_table_unref(refill->files);
    g_ptr_array_unref(refill->parcels);
    g_ptr_array_unref(refill->parts);
}

static Refill *refill_at(const Refilling *refilling, guint index)
{
    return &g_array_index(refilling->refills, Refill, index);
}

static void plan_refill(const Refilling *refilling, const Ledger *ledger, const Run *run)
{
    Refill refill = {
        .number = run->number,
        .files = word_set_new(),
        .parcels = g_ptr_array_new_with_free_func(g_free),
        .parts = g_ptr_array_new(),
    };
    word_set_add_all(refill.files, run->unpulled->files);
    FileFate fate = ledger_find_parcels(ledger, run, refill.parcels);
    refill.lost_some = fate == FILES_DROPPED;
    if (fate != FILES_MISSING) {
        g_array_append_val(refilling->refills, refill);
        return;
    }
    refill_clear(&refill);
    Project *project = refilling->top_up->project;
    g_autofree char *label = run_label(run);
    project_note(
        project,
        "%s is partly pulled, and %s does not have the rest; push it there from a history that has it, "
        "or move %s away and pull again",
        label, refilling->top_up->remote->label, project->paths.db);
}

/* Another process may have changed the run since it was chosen. */
static bool store_refill(const Refilling *refilling, Store *store, const History *stored, Run *run,
                         const Refill *refill, GError **error)
{
    bool has_all_parts = refill->parts->len == refill->parcels->len;
    if (!has_all_parts || !run || !run->unpulled || !word_set_has_all(refill->files, run->unpulled->files))
        return true;
    if (!history_load_run(stored, run, error))
        return false;
    run->extent.trimmed |= refill->lost_some;
    run_top_up(run, refill->parts);
    g_hash_table_add(refilling->top_up->pulled->topped_up, GSIZE_TO_POINTER(run->number));
    bool ok = store_save_header(store, run, error) && store_save_rows(store, run, error);
    g_clear_pointer(&run->rows, g_array_unref);
    return ok;
}

static bool store_answered(Refilling *refilling, GError **error)
{
    Project *project = refilling->top_up->project;
    g_autoptr(Store) store = project_open_store(project, error);
    g_autoptr(History) stored = store ? store_load_headers(store, error) : NULL;
    Arrivals arrivals = run_batch_arrivals(&refilling->batch);
    if (!stored || !store_adopt(store, &arrivals, project->registry->rules, error))
        return false;
    g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < history_run_count(stored); i++)
        g_hash_table_insert(by_number, GSIZE_TO_POINTER(history_run(stored, i)->number),
                            history_run(stored, i));
    for (; refilling->stored < refilling->answered; refilling->stored++) {
        const Refill *refill = refill_at(refilling, refilling->stored);
        Run *run = g_hash_table_lookup(by_number, GSIZE_TO_POINTER(refill->number));
        if (!store_refill(refilling, store, stored, run, refill, error))
            return false;
    }
    run_batch_empty(&refilling->batch);
    return store_commit(store, error);
}

static void pass_answered(Refilling *refilling)
{
    for (; refilling->answered < refilling->refills->len; refilling->answered++) {
        const Refill *refill = refill_at(refilling, refilling->answered);
        if (refill->answers < refill->parcels->len)
            return;
    }
}

static bool take_part(void *data, const char *name G_GNUC_UNUSED, Run *part, GError **error)
{
    Refilling *refilling = data;
    Refill *refill = refill_at(refilling, refilling->answered);
    refilling->top_up->pulled->results += part->rows->len;
    run_batch_add(&refilling->batch, part);
    g_ptr_array_add(refill->parts, part);
    refill->answers++;
    pass_answered(refilling);
    bool is_between_runs = refill->answers == refill->parcels->len;
    return !is_between_runs || !run_batch_is_full(&refilling->batch) || store_answered(refilling, error);
}

static void refuse_part(void *data, const char *name, const char *why)
{
    Refilling *refilling = data;
    pulled_add_unread(refilling->top_up->pulled, name, why);
    refill_at(refilling, refilling->answered)->answers++;
    pass_answered(refilling);
}

static bool wants_test(void *data, const Test *test)
{
    const Wish *wish = ((Refilling *)data)->wish;
    return !wish->ids || g_hash_table_contains(wish->ids, test->id);
}

static bool wants_run(const Wish *wish, const Ledger *ledger, const Run *run)
{
    if (!run->unpulled || (wish->is_chosen && !wish->is_chosen(ledger, run)))
        return false;
    return !wish->tests || test_set_has_any(run->unpulled->tests, wish->tests);
}

static bool plan_refills(const Refilling *refilling, GError **error)
{
    const TopUp *top_up = refilling->top_up;
    g_autoptr(Store) store = store_open(top_up->project->paths.db, STORE_READ, error);
    g_autoptr(History) stored = store ? store_load_headers(store, error) : NULL;
    g_autoptr(Ledger) ledger = stored ? ledger_load(store, top_up->remote, top_up->holdings, error) : NULL;
    for (guint i = 0; ledger && i < history_run_count(stored); i++) {
        const Run *run = history_run(stored, i);
        if (wants_run(refilling->wish, ledger, run))
            plan_refill(refilling, ledger, run);
    }
    return ledger != NULL;
}

static bool refill_runs(const TopUp *top_up, const Wish *wish, GError **error)
{
    g_autoptr(GArray) refills = g_array_new(FALSE, FALSE, sizeof(Refill));
    g_array_set_clear_func(refills, refill_clear);
    Refilling refilling = {.top_up = top_up, .refills = refills, .wish = wish};
    if (!plan_refills(&refilling, error))
        return false;
    if (!refills->len)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < refills->len; i++)
        g_ptr_array_extend(names, refill_at(&refilling, i)->parcels, NULL, NULL);
    refilling.batch = run_batch_new();
    Receiver receiver = {
        .glossary = refilling.batch.glossary,
        .take = take_part,
        .refuse = refuse_part,
        .wants = wants_test,
        .data = &refilling,
    };
    pass_answered(&refilling);
    bool ok = remote_fetch(top_up->remote, names, &receiver, error) && store_answered(&refilling, error);
    run_batch_clear(&refilling.batch);
    return ok;
}

bool top_up_whole_runs(const TopUp *top_up, RunTest *is_chosen, GError **error)
{
    return refill_runs(top_up, &(Wish){.is_chosen = is_chosen}, error);
}

/* Whether such a run stopped early is told by how many of its tests failed. */
static bool needs_outcomes(const Ledger *ledger G_GNUC_UNUSED, const Run *run)
{
    return run->unpulled->lacks_outcomes && run->extent.may_have_stopped_early;
}

static TestSet *find_wanted(Project *project, GError **error)
{
    if (!project_load_history(project, error))
        return NULL;
    g_autoptr(TestSet) wanted = test_set_new();
    g_autoptr(Judgement) of_entries = judgement_new(project->registry, project->history);
    test_set_add_all(wanted, of_entries->wanted);
    g_autoptr(Judgement) of_exemptions = judgement_of_exemptions(project->registry, project->history);
    test_set_add_all(wanted, of_exemptions->wanted);
    return project_end_reading(project, error) ? g_steal_pointer(&wanted) : NULL;
}

/* New results can show an entry to match nothing, and then its near misses are wanted. So it takes rounds. */
bool top_up_for_verdicts(const TopUp *top_up, GError **error)
{
    Project *project = top_up->project;
    if (!top_up_whole_runs(top_up, needs_outcomes, error))
        return false;
    g_autoptr(TestSet) asked = test_set_new();
    while (true) {
        g_autoptr(TestSet) wanted = find_wanted(project, error);
        if (!wanted)
            return false;
        test_set_remove_all(wanted, asked);
        if (!test_set_next(wanted, 0))
            return true;
        test_set_add_all(asked, wanted);
        g_autoptr(GHashTable) ids = g_hash_table_new(digest_string_hash, g_str_equal);
        TEST_SET_EACH (test, wanted)
            g_hash_table_add(ids, (char *)history_test(project->history, test)->id);
        if (!refill_runs(top_up, &(Wish){.tests = wanted, .ids = ids}, error))
            return false;
    }
}
