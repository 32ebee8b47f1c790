#include "ops/sweep/confirm.h"

#include "ops/ingest/result_rows.h"
#include "ops/sweep/breakage.h"
#include "ops/sweep/neighbours.h"
#include "ops/sweep/own_results.h"

enum { MOST_PASSING_FAULTS = 2 };

typedef struct {
    TestBed *bed;
    Company company;
    const GPtrArray *edits; /* of FreeingEdit */
    Run *failures;          /* what speaks against the edits that are refused; NULL if nothing does */
    guint passing_faults;   /* those that did not come again */
    Confirmation *confirmation;
    bool is_done;
} Confirming;

/* Without this, `status` and a plain `prune` would go on offering the entry. */
static Run *failures_like(Confirming *confirming, const OrdinaryRun *run, GError **error)
{
    if (!confirming->failures)
        confirming->failures = test_bed_start_run(confirming->bed, RUN_VERIFY, error);
    Run *failures = confirming->failures;
    if (!failures)
        return NULL;
    facets_fill(failures->tags, run->run->tags);
    facets_fill(failures->tags, confirming->bed->tags);
    if (!failures->code.packages)
        failures->code.packages = g_strdup(run->run->code.packages);
    return failures;
}

static bool keep_failure(Confirming *confirming, const OrdinaryRun *run, const Edit *edit, guint32 test,
                         GError **error)
{
    Run *failures = failures_like(confirming, run, error);
    Sighting sighting = ordinary_run_sighting(run, test);
    for (guint i = 0; failures && i < sighting.count; i++) {
        Row row = sighting.rows[i];
        if (edit->entry->expect == EXPECT_RELAX && !row_is_sample(&row))
            row.facets = history_intern_strict(confirming->bed->project->history, row.facets);
        g_array_append_val(failures->rows, row);
    }
    return failures != NULL;
}

static bool keep_blame(Confirming *confirming, const OrdinaryRun *run, const FreeingEdit *culprit,
                       const char *what, GError **error)
{
    Project *project = confirming->bed->project;
    const Entry *entry = culprit->edit->entry;
    Run *failures = failures_like(confirming, run, error);
    g_autofree char *message = g_strdup_printf("the edit of %s %s", entry->id, what);
    for (guint i = 0; failures && i < culprit->tests->len; i++) {
        Result result = {
            .test = *history_test(project->history, g_array_index(culprit->tests, guint32, i)),
            .outcome = OUTCOME_ERROR,
            .duration = -1,
            .message = message,
            .text = "",
        };
        if (!result_rows_append(project, NULL, &result, failures->rows, error))
            return false;
    }
    return failures != NULL;
}

static void refuse_all(const GPtrArray *edits, const char *why)
{
    for (guint i = 0; i < edits->len; i++)
        edit_refuse(((FreeingEdit *)edits->pdata[i])->edit, "%s", why);
}

static bool refuse_culprit(Confirming *confirming, const GPtrArray *edits, const OrdinaryRun *run,
                           const Breakage *breakage, GError **error)
{
    Project *project = confirming->bed->project;
    const FreeingEdit *culprit = NULL;
    g_autofree char *what = NULL;
    if (!breakage_blame(&confirming->company, edits, breakage, &culprit, &what, error))
        return false;
    if (test_bed_must_stop(confirming->bed))
        return true;
    if (culprit) {
        edit_refuse(culprit->edit, "it %s", what);
        if (breakage->is_of_run)
            ordinary_run_tell_notes(run, project);
        /* Only a skip's tests did not run before, so only they can be the cause. */
        bool blames_tests = culprit->edit->entry->expect == EXPECT_SKIP && !breakage->is_of_run;
        return !blames_tests || keep_blame(confirming, run, culprit, what, error);
    }
    g_autofree char *why = g_strdup_printf("now and then the patch %s", breakage->what);
    if (++confirming->passing_faults > MOST_PASSING_FAULTS)
        refuse_all(edits, why);
    else
        project_note(project, "it seemed that the patch %s, but that did not come again", breakage->what);
    return true;
}

static bool has_failing_tolerance(const GPtrArray *edits, const GArray *shortfalls)
{
    for (guint i = 0; i < edits->len; i++)
        if (((FreeingEdit *)edits->pdata[i])->edit->entry->expect == EXPECT_RELAX &&
            g_array_index(shortfalls, Shortfall, i).has_failed)
            return true;
    return false;
}

/* A test may fail only for want of its tolerance, so those edits are refused first and alone. */
static bool refuse_shortfalls(Confirming *confirming, const GPtrArray *edits, const OrdinaryRun *run,
                              const GArray *shortfalls, GError **error)
{
    bool only_tolerances = has_failing_tolerance(edits, shortfalls);
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = ((FreeingEdit *)edits->pdata[i])->edit;
        const Shortfall *shortfall = &g_array_index(shortfalls, Shortfall, i);
        if (!shortfall->why || (only_tolerances && edit->entry->expect != EXPECT_RELAX))
            continue;
        edit_refuse(edit, "%s", shortfall->why);
        if (shortfall->needs_notes)
            ordinary_run_tell_notes(run, confirming->bed->project);
        if (shortfall->has_failed && !keep_failure(confirming, run, edit, shortfall->test, error))
            return false;
    }
    return true;
}

static void add_tests(const FreeingEdit *edit, GHashTable *tests)
{
    for (guint i = 0; i < edit->tests->len; i++)
        g_hash_table_add(tests, GUINT_TO_POINTER(g_array_index(edit->tests, guint32, i)));
}

static void count_tests(const GPtrArray *edits, const OrdinaryRun *run, Confirmation *confirmation)
{
    g_autoptr(GHashTable) freed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < edits->len; i++)
        add_tests(edits->pdata[i], freed);
    for (guint i = 0; i < run->asked->len; i++) {
        guint32 test = g_array_index(run->asked, guint32, i);
        Fate fate = ordinary_run_fate(run, test);
        if (fate < FATE_GREEN)
            continue;
        Sighting sighting = ordinary_run_sighting(run, test);
        if (!g_hash_table_contains(freed, GUINT_TO_POINTER(test))) {
            confirmation->neighbours++;
            confirmation->failing_before += fate == FATE_RED;
        } else if (outcome_is_passing(sighting_result(&sighting)->outcome)) {
            confirmation->freed_tests++;
        }
    }
}

/* What breaks a neighbour may also break a freed test, so it is looked for first. */
static bool judge_run(Confirming *confirming, const GPtrArray *edits, const OrdinaryRun *run, GError **error)
{
    g_autoptr(GArray) shortfalls = g_array_new(FALSE, TRUE, sizeof(Shortfall));
    g_array_set_clear_func(shortfalls, (GDestroyNotify)shortfall_clear);
    g_autoptr(GHashTable) excused = g_hash_table_new(NULL, NULL);
    bool falls_short = false;
    for (guint i = 0; i < edits->len && !run->fault; i++) {
        const FreeingEdit *edit = edits->pdata[i];
        Shortfall shortfall = own_results_check(confirming->bed, run, edit);
        g_array_append_val(shortfalls, shortfall);
        falls_short |= shortfall.why != NULL;
        if (shortfall.why || edit->edit->kind == EDIT_DEMOTE)
            add_tests(edit, excused);
    }
    g_auto(Breakage) breakage = {0};
    if (!project_end_reading(confirming->bed->project, error) ||
        !breakage_find(&confirming->company, run, excused, &breakage, error))
        return false;
    if (test_bed_must_stop(confirming->bed))
        return true;
    if (breakage.what)
        return refuse_culprit(confirming, edits, run, &breakage, error);
    if (falls_short)
        return refuse_shortfalls(confirming, edits, run, shortfalls, error);
    count_tests(edits, run, confirming->confirmation);
    confirming->is_done = true;
    return true;
}

/* An edit may depend on one that was refused. */
static GPtrArray *settle_edits(Confirming *confirming, Proposal *proposal, GError **error)
{
    guint made;
    do {
        made = proposal->made;
        freeing_edits_refuse_hidden(confirming->bed, confirming->edits, confirming->company.masks);
        if (!proposal_update(confirming->bed->project, proposal, error))
            return NULL;
    } while (proposal->made < made);
    return freeing_edits_left(confirming->edits);
}

static bool writes_lines(const GPtrArray *edits)
{
    for (guint i = 0; i < edits->len; i++)
        if (freeing_edit_writes_lines(edits->pdata[i]))
            return true;
    return false;
}

/* After each refusal the rest is tried again, so that the patch is the very one that ran. */
static bool try_until_clean(Confirming *confirming, Proposal *proposal, GError **error)
{
    TestBed *bed = confirming->bed;
    while (!confirming->is_done) {
        g_autoptr(GPtrArray) edits = settle_edits(confirming, proposal, error);
        if (!edits || !edits->len)
            return edits != NULL;
        if (test_bed_must_stop(bed)) {
            confirming->confirmation->was_cut_short = true;
            refuse_all(edits, UNTRIED_REFUSAL);
            continue;
        }
        bool was_known_to_read = bed->setup.reads_plain_lists;
        g_autoptr(OrdinaryRun) run = ordinary_run_new(bed, confirming->company.masks, edits,
                                                      confirming->company.tests, STAGE_TRYING, error);
        if (!run)
            return false;
        /* The tests that the new lines keep were left out, but it is up to the harness to skip them. */
        bool must_repeat = !was_known_to_read && bed->setup.reads_plain_lists && writes_lines(edits);
        if (!must_repeat && !test_bed_must_stop(bed) && !judge_run(confirming, edits, run, error))
            return false;
    }
    return true;
}

static bool store_findings(const Confirming *confirming, GError **error)
{
    if (!confirming->failures || !confirming->failures->rows->len)
        return true;
    rows_fold(confirming->failures->rows);
    g_autoptr(Judgement) before = test_bed_store(confirming->bed, confirming->failures, error);
    return before != NULL;
}

bool confirm_proposal(TestBed *bed, Proposal *proposal, const ConfirmOptions *options,
                      Confirmation *confirmation, GError **error)
{
    if (!proposal->made)
        return true;
    if (!test_bed_claim(bed, error))
        return false;
    g_autoptr(GPtrArray) edits = freeing_edits_new(bed, proposal, options->selected_ids);
    g_autoptr(StandingMasks) masks = standing_masks_new(bed);
    freeing_edits_refuse_hidden(bed, edits, masks);
    g_autoptr(GPtrArray) possible = freeing_edits_left(edits);
    g_autoptr(GPtrArray) tests = neighbours_find(bed, options->listing, possible);
    Confirming confirming = {
        .bed = bed,
        .company = {.bed = bed, .masks = masks, .tests = tests},
        .edits = edits,
        .confirmation = confirmation,
    };
    bool ok = try_until_clean(&confirming, proposal, error) && store_findings(&confirming, error);
    company_clear(&confirming.company);
    g_clear_pointer(&confirming.failures, run_free);
    return ok;
}
