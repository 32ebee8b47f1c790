#include "ops/verify/prover.h"

#include "ops/verify/mark_tracing.h"
#include "ops/verify/pacer.h"
#include "ops/verify/standing_masks.h"

Prover *prover_new(TestBed *bed, RoundShower show_round, GError **error)
{
    Lift *masks = lift_new(bed, LIFT_MASKS, NULL, error);
    if (!masks)
        return NULL;
    Prover *prover = g_new0(Prover, 1);
    prover->bed = bed;
    prover->show_round = show_round;
    prover->masks = masks;
    prover->test_ids = g_ptr_array_new_with_free_func(g_free);
    return prover;
}

void prover_free(Prover *prover)
{
    g_clear_pointer(&prover->bed->waiting_job, job_free);
    lift_free(prover->masks);
    g_clear_pointer(&prover->tolerances, lift_free);
    g_ptr_array_unref(prover->test_ids);
    g_free(prover);
}

/* Leaves in `running` the tests that need another round. */
static bool run_round(Prover *prover, Lift *lift, const Selection *selection, GPtrArray *running,
                      Pacer *pacer, GError **error)
{
    TestBed *bed = prover->bed;
    g_autoptr(Run) run = test_bed_start_run(bed, RUN_VERIFY, error);
    gint64 started_at = g_get_monotonic_time();
    if (!run || !lift_run(bed, lift, running, run, error))
        return false;
    pacer_measure(pacer, run, running->len, (double)(g_get_monotonic_time() - started_at) / G_USEC_PER_SEC);
    if (!run->rows->len) {
        g_ptr_array_set_size(running, 0);
        return true;
    }
    g_autoptr(Judgement) before = test_bed_store(bed, run, error);
    if (!before)
        return false;
    bed->rounds++;
    if (!mark_tracing_store_round(bed, lift->patch, run, error))
        return false;
    if (prover->show_round)
        prover->show_round(bed->rounds, run);
    targets_keep_promising(running, bed, before, selection);
    return true;
}

static bool run_rounds(Prover *prover, Lift *lift, const Selection *selection, GPtrArray *waiting,
                       GError **error)
{
    TestBed *bed = prover->bed;
    Pacer pacer = {
        .deadline = bed->setup.deadline,
        .rounds_to_prove = bed->project->registry->policy.min_passes,
        .jobs = bed->options.jobs,
    };
    /* Another command may have files patched, and each run must know the real code. */
    if (waiting->len && !test_bed_claim(bed, error))
        return false;
    g_autoptr(GPtrArray) running = targets_new();
    while ((waiting->len || running->len) && !test_bed_must_stop(bed)) {
        pacer_admit(&pacer, waiting, running);
        if (!run_round(prover, lift, selection, running, &pacer, error))
            return false;
    }
    return true;
}

static void note_tests(Prover *prover, const GPtrArray *targets)
{
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < prover->test_ids->len; i++)
        g_hash_table_add(known, prover->test_ids->pdata[i]);
    for (guint i = 0; i < targets->len; i++) {
        const char *id = ((Target *)targets->pdata[i])->test.id;
        if (!g_hash_table_contains(known, id))
            g_ptr_array_add(prover->test_ids, g_strdup(id));
    }
}

static bool prove_lifted(Prover *prover, const Selection *selection, GError **error)
{
    g_autoptr(GPtrArray) targets = targets_find(prover->bed, selection);
    if (!selection->only_outdated)
        note_tests(prover, targets);
    return run_rounds(prover, prover->masks, selection, targets, error);
}

/* A harness that does not read the list of skips would run them. */
static void drop_skipped(const TestBed *bed, GPtrArray *targets)
{
    g_autoptr(StandingMasks) masks = standing_masks_new(bed);
    for (guint i = targets->len; i-- > 0;) {
        guint32 test = history_find_test(bed->project->history, ((Target *)targets->pdata[i])->test.id);
        const GPtrArray *entries = standing_masks_of(masks, test);
        bool is_skipped = false;
        for (guint j = 0; j < entries->len; j++)
            is_skipped |= ((Entry *)entries->pdata[j])->expect == EXPECT_SKIP;
        if (is_skipped)
            g_ptr_array_remove_index(targets, i);
    }
}

/* Where the tests do not read the list, the harness may still be strict in a lifted run, and say so. */
static bool prove_strictly(Prover *prover, const Selection *selection, GError **error)
{
    TestBed *bed = prover->bed;
    g_autoptr(GPtrArray) targets = targets_find(bed, selection);
    drop_skipped(bed, targets);
    if (!targets->len || test_bed_must_stop(bed))
        return true;
    if (!prover->tolerances)
        prover->tolerances = lift_new(bed, LIFT_TOLERANCES, NULL, error);
    note_tests(prover, targets);
    if (!prover->tolerances || !run_rounds(prover, prover->tolerances, selection, targets, error))
        return false;
    g_autoptr(GPtrArray) unlifted = g_ptr_array_new();
    for (guint i = 0; i < selection->entries->len; i++)
        if (!lift_has_taken(prover->tolerances, selection->entries->pdata[i]))
            g_ptr_array_add(unlifted, selection->entries->pdata[i]);
    Selection by_switch = *selection;
    by_switch.entries = unlifted;
    return prove_lifted(prover, &by_switch, error);
}

bool prover_prove(Prover *prover, const Selection *selection, GError **error)
{
    g_autoptr(GPtrArray) tolerances = g_ptr_array_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < selection->entries->len; i++) {
        Entry *entry = selection->entries->pdata[i];
        /* No run of its tests could prove it. */
        if (entry->mark &&
            !(entry->mark->is_collected && g_hash_table_contains(prover->masks->deleted, entry)))
            continue;
        g_ptr_array_add(lift_is_for(prover->bed, LIFT_TOLERANCES, entry) ? tolerances : others, entry);
    }
    Selection part = *selection;
    part.entries = others;
    if (!prove_lifted(prover, &part, error))
        return false;
    part.entries = tolerances;
    return !tolerances->len || prove_strictly(prover, &part, error);
}

bool prover_renew(Prover *prover, const Selection *selection, GError **error)
{
    if (!prover->bed->rounds)
        return true;
    g_autoptr(GPtrArray) entries = targets_worth_running(prover->bed->judgement, selection->entries, NULL);
    Selection outdated = {.entries = entries, .test_ids = selection->test_ids, .only_outdated = true};
    return prover_prove(prover, &outdated, error);
}
