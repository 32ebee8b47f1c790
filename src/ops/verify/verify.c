#include "ops/verify/verify.h"

#include "ops/query/status.h"
#include "ops/verify/lifted_listing.h"
#include "ops/verify/mark_tracing.h"

typedef struct {
    TestBed *bed;
    const VerifyOptions *options;
    Verified *verified;
    GHashTable *named;
    Prover *prover;
} Verifier;

void verified_clear(Verified *verified)
{
    g_clear_pointer(&verified->judgement, judgement_free);
    g_clear_pointer(&verified->chosen, g_ptr_array_unref);
    g_clear_pointer(&verified->entries, g_ptr_array_unref);
    g_clear_pointer(&verified->tests, g_ptr_array_unref);
    g_clear_pointer(&verified->tags, facets_free);
}

/* Until the tests are known, --where and paths may choose too few entries, or none. */
static bool choose_entries(const Verifier *verifier, bool are_tests_known, GError **error)
{
    Project *project = verifier->bed->project;
    const Judgement *judgement = verifier->bed->judgement;
    Verified *verified = verifier->verified;
    const EntryChoice *choice = &verifier->options->choice;
    g_clear_pointer(&verified->chosen, g_ptr_array_unref);
    g_clear_pointer(&verified->entries, g_ptr_array_unref);
    if (are_tests_known)
        verified->chosen = choice_find_entries(project, judgement, choice, error);
    else
        verified->chosen = choice_find_entries_so_far(project, judgement, choice, error);
    if (!verified->chosen)
        return false;
    verified->entries = targets_worth_running(judgement, verified->chosen, verifier->named);
    return project_end_reading(project, error);
}

/* An entry whose tests are not known may turn out to fit --where or a path, so those are left out here. */
static bool lacks_tests(const Verifier *verifier)
{
    Project *project = verifier->bed->project;
    const Judgement *judgement = verifier->bed->judgement;
    EntryChoice by_ids = {.ids = verifier->options->choice.ids};
    g_autoptr(GPtrArray) possible = choice_find_entries_so_far(project, judgement, &by_ids, NULL);
    g_autoptr(GPtrArray) entries = targets_worth_running(judgement, possible, verifier->named);
    for (guint i = 0; i < entries->len; i++) {
        const Assessment *assessment = judgement_at(judgement, ((Entry *)entries->pdata[i])->index);
        /* Any commit may have given a mark to more tests. */
        if (assessment->entry->mark && lift_is_for(verifier->bed, LIFT_MASKS, assessment->entry))
            return true;
        if (!assessment->cells->len && !assessment->inapplicable_cells->len &&
            assessment->verdict == VERDICT_UNTESTED)
            return true;
    }
    return !history_run_count(project->history) && entries->len;
}

/* The list is not complete: the command may cover only a part of the suite. */
static bool discover_tests(const Verifier *verifier, GError **error)
{
    if (!lacks_tests(verifier))
        return true;
    bool can_list = runner_can_list(test_bed_runner(verifier->bed));
    if (!can_list || verifier->options->dry_run) {
        project_note(verifier->bed->project, "some entries match no known test; %s",
                     can_list ? "without --dry-run the runner is asked for its tests first"
                              : "store a run or a list of tests first, with `unskip ingest [--list] FILE`");
        return true;
    }
    g_autoptr(RunnerListing) listing = lifted_listing_get(verifier->prover, LIST_RUNNABLE, error);
    const bool is_complete = false;
    const bool is_suite = true;
    return listing && test_listing_store(verifier->bed, listing, is_complete, error) &&
           mark_tracing_store_listing(verifier->bed, listing, is_suite, error);
}

static bool find_and_run(const Verifier *verifier, GError **error)
{
    Verified *verified = verifier->verified;
    const bool are_tests_known = false;
    if (!choose_entries(verifier, are_tests_known, error) || !discover_tests(verifier, error) ||
        !choose_entries(verifier, !children_stop_signal(), error))
        return false;
    Selection selection = {.entries = verified->entries, .named = verifier->named};
    if (verifier->options->dry_run) {
        g_autoptr(GPtrArray) targets = targets_find(verifier->bed, &selection);
        for (guint i = 0; i < targets->len; i++)
            g_ptr_array_add(verified->tests, g_strdup(((Target *)targets->pdata[i])->test.id));
        return true;
    }
    if (!prover_prove(verifier->prover, &selection, error))
        return false;
    return choice_is_by_name(verifier->bed->project, &verifier->options->choice) ||
           prover_renew(verifier->prover, &(Selection){.entries = verified->chosen}, error);
}

bool verify_entries(Project *project, const VerifyOptions *options, Verified *verified, GError **error)
{
    g_autoptr(TestBed) bed = test_bed_open(project, &options->bed, error);
    if (!bed)
        return false;
    g_autoptr(GHashTable) named = choice_find_named(project, &options->choice);
    bed->named = named;
    g_autoptr(Prover) prover = prover_new(bed, options->show_round, error);
    if (!prover)
        return false;
    verified->tests = g_ptr_array_ref(prover->test_ids);
    Verifier verifier = {
        .bed = bed, .options = options, .verified = verified, .named = named, .prover = prover};
    if (!find_and_run(&verifier, error))
        return false;
    verified->rounds = bed->rounds;
    verified->config = bed->header->config;
    verified->tags = facets_copy(bed->tags);
    verified->judgement = status_judge(project);
    return project_end_reading(project, error);
}
