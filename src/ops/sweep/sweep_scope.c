#include "ops/sweep/sweep_scope.h"

#include "base/file.h"
#include "import/import.h"
#include "ops/sweep/reach.h"
#include "ops/verify/lifted_listing.h"
#include "ops/verify/mark_tracing.h"

void sweep_scope_clear(SweepScope *scope)
{
    g_clear_pointer(&scope->listing, runner_listing_free);
    g_clear_pointer(&scope->selected_ids, g_hash_table_unref);
}

bool sweep_scope_has_cell(const SweepScope *scope, const TestBed *bed, const Cell *cell)
{
    const char *id = history_test(bed->project->history, cell->test)->id;
    return test_bed_is(bed, cell->environment) &&
           (!scope->selected_ids || g_hash_table_contains(scope->selected_ids, id));
}

static bool has_any_cell(const SweepScope *scope, const TestBed *bed, const GArray *cells)
{
    for (guint i = 0; i < cells->len; i++)
        if (sweep_scope_has_cell(scope, bed, &g_array_index(cells, Cell, i)))
            return true;
    return false;
}

bool sweep_scope_has_entry(const SweepScope *scope, const TestBed *bed, const Assessment *assessment)
{
    return has_any_cell(scope, bed, assessment->cells) ||
           has_any_cell(scope, bed, assessment->inapplicable_cells);
}

char *sweep_scope_doubt(const SweepScope *scope, const TestBed *bed, const Entry *entry)
{
    if (scope->is_trusted || !scope->listing || entry->mark)
        return NULL;
    if (!scope->knows_all && reach_exceeds_command(entry, scope->listing, bed->setup.settings->runner))
        return g_strdup(
            "it may cover tests that the command does not list; if it lists all, give --complete");
    const char *unloaded = reach_find_unloaded_file(entry, scope->listing);
    if (!unloaded)
        return NULL;
    g_autofree char *shown = path_tidy(unloaded);
    return g_strdup_printf("it may cover tests in %s, which does not load here; if not, give --complete",
                           shown);
}

/* One of other code may lack tests that have come since. */
static bool has_complete_run(const TestBed *bed, const Run *present)
{
    const HistoryIndex *index = bed->judgement->index;
    const GPtrArray *environments = environments_all(index->environments);
    for (guint i = 0; i < environments->len; i++) {
        if (!test_bed_may_be(bed, environments->pdata[i]))
            continue;
        const Run *census = census_newest(index->censuses, NULL, environments->pdata[i]);
        if (census && run_has_same_code(census, present))
            return true;
    }
    return false;
}

/* pytest would import the whole suite, so it is asked only if an entry needs that. A complete run does not
 * spare that, as it knows nothing of files that are not yet in git. */
static bool wants_wide_listing(const SweepScope *scope, const TestBed *bed)
{
    const Runner *runner = test_bed_runner(bed);
    if (!runner->can_list_widely || test_bed_must_stop(bed))
        return false;
    if (!runner->has_plugin)
        return true;
    for (guint i = 0; i < bed->judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(bed->judgement, i);
        const Entry *entry = assessment->entry;
        if (entry->mark ? !lift_is_for(bed, LIFT_MASKS, entry) : scope->is_claimed)
            continue;
        if (sweep_scope_has_entry(scope, bed, assessment) &&
            reach_exceeds_command(assessment->entry, scope->listing, bed->setup.settings->runner))
            return true;
    }
    return false;
}

/* A list that its harness did not get lifted may have left its tests out of the listing. */
static bool can_be_complete(const Prover *prover, const RunnerListing *listing)
{
    Project *project = prover->bed->project;
    const char *obstacle = NULL;
    for (guint i = 0; i < project->registry->entries->len; i++) {
        const Entry *entry = project->registry->entries->pdata[i];
        if (import_has_own_harness(entry) && !entry->mark && !entry->is_beside_tests &&
            lift_is_for(prover->bed, LIFT_MASKS, entry) &&
            !run_patch_was_read(prover->masks->patch, entry_list_path(entry)))
            obstacle = "the runner listed its tests without reading the list";
    }
    if (listing->unloaded_files->len)
        obstacle = "some of the test files do not load here";
    if (listing->cuts_files)
        obstacle = "the command names single tests";
    if (obstacle)
        project_note(project, "no entry is dead by --complete: %s", obstacle);
    return !obstacle;
}

static bool list_widely(Prover *prover, ScopeClaims claims, SweepScope *scope, GError **error)
{
    TestBed *bed = prover->bed;
    ListingRequest request = {.patch = prover->masks->patch, .scope = LIST_WIDELY};
    g_autoptr(RunnerListing) wide = test_listing_get(bed, &request, error);
    if (!wide || !test_listing_store(bed, wide, claims.is_complete && can_be_complete(prover, wide), error))
        return false;
    const bool is_suite = true;
    if (!mark_tracing_store_listing(bed, wide, is_suite, error))
        return false;
    scope->knows_all = !test_bed_must_stop(bed);
    scope->selects_all = wide->selected->len + wide->others->len == scope->listing->selected->len;
    g_ptr_array_extend_and_steal(scope->listing->unloaded_files, g_steal_pointer(&wide->unloaded_files));
    wide->unloaded_files = g_ptr_array_new();
    return true;
}

bool sweep_scope_find(Prover *prover, ScopeClaims claims, SweepScope *scope, GError **error)
{
    TestBed *bed = prover->bed;
    const Runner *runner = test_bed_runner(bed);
    scope->selects_all = true;
    if (!bed->project->registry->entries->len)
        return true;
    if (!runner_can_list(runner))
        return history_run_count(bed->project->history) ||
               fail(error,
                    "this runner cannot list its tests, and none is known yet; store a run or a list first, "
                    "with `unskip ingest [--list] FILE`, after `unskip init` if there is no registry");
    scope->listing = lifted_listing_get(prover, LIST_SELECTED, error);
    if (!scope->listing)
        return false;
    const RunnerListing *listing = scope->listing;
    scope->is_unknown = test_bed_must_stop(bed);
    if (!listing->selected->len && !scope->is_unknown)
        return fail(error, "the command selects none of the %u tests that it finds", listing->others->len);
    g_autoptr(Run) present = test_bed_start_run(bed, RUN_LIST, error);
    if (!present)
        return false;
    bool is_suite = claims.is_teams_command || claims.is_complete;
    bool lists_all = !listing->cuts_files && (is_suite || !listing->leaves_out_files);
    scope->selected_ids = test_listing_selected_ids(listing);
    scope->selects_all = lists_all && !listing->others->len;
    scope->is_claimed = is_suite && !listing->cuts_files;
    scope->is_trusted = scope->is_claimed || has_complete_run(bed, present);
    bool comes_again = runner->can_list_widely && !runner->has_plugin;
    bool is_complete = claims.is_complete && !comes_again && can_be_complete(prover, listing);
    if (!test_listing_store(bed, listing, is_complete, error) ||
        !mark_tracing_store_listing(bed, listing, is_suite, error))
        return false;
    return !wants_wide_listing(scope, bed) || list_widely(prover, claims, scope, error);
}
