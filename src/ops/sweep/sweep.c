#include "ops/sweep/sweep.h"

#include "base/file.h"
#include "ops/edit/prune.h"
#include "ops/query/status.h"

/* The rest of a budget is kept for trying the patch. */
#define SHARE_FOR_PROOF (2.0 / 3)

typedef struct {
    TestBed *bed;
    const SweepOptions *options;
    const SweepScope *scope;
    Swept *swept;
    gint64 started_at;
    GHashTable *proposed; /* the Entries that had an edit before it was tried, each with it */
} Sweeper;

void swept_clear(Swept *swept)
{
    g_clear_pointer(&swept->judgement, judgement_free);
    g_clear_pointer(&swept->chosen, g_ptr_array_unref);
    for (SweptAs group = 0; group < SWEPT_COUNT; group++)
        g_clear_pointer(&swept->groups[group], g_ptr_array_unref);
    g_clear_pointer(&swept->proposal, proposal_free);
    g_clear_pointer(&swept->tags, facets_free);
}

static void allow_share(const Sweeper *sweeper, double share)
{
    if (sweeper->options->budget > 0)
        sweeper->bed->setup.deadline =
            sweeper->started_at + (gint64)(sweeper->options->budget * share * G_USEC_PER_SEC);
}

static bool is_list(const Registry *registry, const char *path)
{
    g_autofree char *real_path = path_resolve(path);
    for (guint i = 0; i < registry->accounts->len; i++) {
        g_autofree char *list = path_resolve(g_array_index(registry->accounts, Account, i).file);
        if (g_str_equal(list, real_path))
            return true;
    }
    return false;
}

/* Such a choice is no slip even if it finds nothing: earlier sweeps may have emptied the lists. */
static bool names_only_lists(const Registry *registry, const EntryChoice *choice)
{
    for (const char *const *path = choice->paths; path && *path; path++)
        if (!is_list(registry, *path))
            return false;
    return !choice->where;
}

static bool choose_entries(const Sweeper *sweeper, GError **error)
{
    TestBed *bed = sweeper->bed;
    const EntryChoice *choice = &sweeper->options->choice;
    if (test_bed_must_stop(bed) || names_only_lists(bed->project->registry, choice))
        sweeper->swept->chosen = choice_find_entries_so_far(bed->project, bed->judgement, choice, error);
    else
        sweeper->swept->chosen = choice_find_entries(bed->project, bed->judgement, choice, error);
    return sweeper->swept->chosen && project_end_reading(bed->project, error);
}

static bool has_present_failure(const Sweeper *sweeper, const GPtrArray *entries, const Run *present)
{
    for (guint e = 0; e < entries->len; e++) {
        const Entry *entry = entries->pdata[e];
        const Assessment *assessment = judgement_at(sweeper->bed->judgement, entry->index);
        for (guint i = 0; i < assessment->cells->len; i++) {
            const Cell *cell = assessment_cell(assessment, i);
            if (targets_fails_at_present(cell, present) &&
                sweep_scope_has_cell(sweeper->scope, sweeper->bed, cell))
                return true;
        }
    }
    return false;
}

static bool prove(const Sweeper *sweeper, Prover *prover, GError **error)
{
    TestBed *bed = sweeper->bed;
    const SweepScope *scope = sweeper->scope;
    g_autoptr(Run) present = test_bed_start_run(bed, RUN_VERIFY, error);
    if (!present)
        return false;
    present->code.packages = scope->listing ? g_strdup(scope->listing->packages) : NULL;
    g_autoptr(GPtrArray) entries = targets_worth_running(bed->judgement, sweeper->swept->chosen, NULL);
    sweeper->swept->spared_failures = has_present_failure(sweeper, entries, present);
    Selection selection = {.entries = entries, .test_ids = scope->selected_ids, .present = present};
    Selection all = {.entries = sweeper->swept->chosen, .test_ids = scope->selected_ids};
    return prover_prove(prover, &selection, error) && prover_renew(prover, &all, error);
}

/* Another shard, or the next sweep, may free these too, and then the entry can go whole. */
static bool has_tests_to_come(const Sweeper *sweeper, const Assessment *assessment)
{
    if (!sweeper->swept->ran_out_of_time && !sweeper->bed->header->extent.shard_count)
        return false;
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        bool is_on_its_way =
            cell->state == CELL_PASSING && cell->stability == STABLE && !cell_is_proven(cell);
        bool is_untried = !cell->newest_run || cell->newest_run->kind != RUN_VERIFY;
        if ((is_on_its_way || (cell->state == CELL_UNTESTED && is_untried)) &&
            sweep_scope_has_cell(sweeper->scope, sweeper->bed, cell))
            return true;
    }
    return false;
}

static bool may_be_edited(const Sweeper *sweeper, const Assessment *assessment)
{
    if (assessment->doubt)
        return false;
    bool is_selected = sweep_scope_has_entry(sweeper->scope, sweeper->bed, assessment);
    if (assessment->verdict == VERDICT_DEAD || assessment->verdict == VERDICT_OBSOLETE)
        return is_selected || sweeper->scope->selects_all;
    return is_selected &&
           (assessment->verdict == VERDICT_REMOVABLE || !has_tests_to_come(sweeper, assessment));
}

static bool is_selected_test(guint32 test, void *data)
{
    const Sweeper *sweeper = data;
    GHashTable *ids = sweeper->scope->selected_ids;
    return !ids || g_hash_table_contains(ids, history_test(sweeper->bed->project->history, test)->id);
}

static Proposal *propose(Sweeper *sweeper, GError **error)
{
    TestBed *bed = sweeper->bed;
    const GPtrArray *chosen = sweeper->swept->chosen;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < chosen->len; i++)
        if (may_be_edited(sweeper, judgement_at(bed->judgement, ((Entry *)chosen->pdata[i])->index)))
            g_ptr_array_add(entries, chosen->pdata[i]);
    PruneOptions options = {
        .choice = sweeper->options->choice,
        .narrow = true,
        .only = entries,
        .spares_dead_names = !sweeper->scope->selects_all,
        .may_free = is_selected_test,
        .data = sweeper,
    };
    g_autoptr(Proposal) proposal = prune_propose(bed->project, bed->judgement, &options, error);
    for (guint i = 0; proposal && i < proposal->edits->len; i++) {
        Edit *edit = proposal->edits->pdata[i];
        if (!edit->refusal || edit->kind == EDIT_REMOVE)
            g_hash_table_insert(sweeper->proposed, (Entry *)edit->entry, edit);
        g_autofree char *doubt = sweep_scope_doubt(sweeper->scope, bed, edit->entry);
        if (doubt)
            edit_refuse(edit, "%s", doubt);
    }
    return proposal && proposal_update(bed->project, proposal, error) ? g_steal_pointer(&proposal) : NULL;
}

static bool has_cell_here(const TestBed *bed, const Assessment *assessment)
{
    for (guint i = 0; i < assessment->cells->len; i++)
        if (test_bed_is(bed, assessment_cell(assessment, i)->environment))
            return true;
    return false;
}

static SweptAs group_of_edit(const Edit *edit)
{
    if (edit->refusal)
        return g_str_equal(edit->refusal, UNTRIED_REFUSAL) ? SWEPT_UNTRIED : SWEPT_LEFT_OUT;
    return edit->kind == EDIT_REMOVE ? SWEPT_GOES : SWEPT_SHRINKS;
}

static SweptAs group_of_selected(const Assessment *assessment)
{
    if (assessment->failing || assessment->verdict == VERDICT_FLAKY)
        return SWEPT_FAILS;
    return assessment->doubt && assessment->passing && !assessment->untested ? SWEPT_DOUBTED
                                                                             : SWEPT_LACKS_PROOF;
}

static SweptAs group_of(const Sweeper *sweeper, const Assessment *assessment)
{
    const Edit *edit = g_hash_table_lookup(sweeper->proposed, assessment->entry);
    if (edit)
        return group_of_edit(edit);
    if (assessment->verdict == VERDICT_BY_DESIGN)
        return SWEPT_BY_DESIGN;
    bool is_costly = assessment->doubt && assessment->doubt->kind == DOUBT_COST;
    if (is_costly && (assessment->verdict == VERDICT_UNTESTED || assessment->verdict == VERDICT_NEEDED))
        return SWEPT_COSTLY;
    if (sweeper->scope->is_unknown || sweep_scope_has_entry(sweeper->scope, sweeper->bed, assessment))
        return group_of_selected(assessment);
    if (has_cell_here(sweeper->bed, assessment) || assessment->inapplicable_cells->len)
        return SWEPT_UNSELECTED;
    if (assessment->cells->len || assessment->verdict == VERDICT_INACTIVE)
        return SWEPT_ELSEWHERE;
    if (assessment->pull_need)
        return SWEPT_LACKS_PROOF;
    /* Such a mark is never dead, so a complete listing would not help it. */
    if (assessment->entry->mark || assessment->entry->is_beside_tests)
        return sweeper->scope->selects_all ? SWEPT_LACKS_PROOF : SWEPT_UNSELECTED;
    return SWEPT_UNMATCHED;
}

static bool sum_up(const Sweeper *sweeper, GError **error)
{
    TestBed *bed = sweeper->bed;
    Swept *swept = sweeper->swept;
    for (SweptAs group = 0; group < SWEPT_COUNT; group++)
        swept->groups[group] = g_ptr_array_new();
    for (guint i = 0; i < swept->chosen->len; i++) {
        Entry *entry = swept->chosen->pdata[i];
        g_ptr_array_add(swept->groups[group_of(sweeper, judgement_at(bed->judgement, entry->index))], entry);
    }
    swept->rounds = bed->rounds;
    swept->has_listed = sweeper->scope->listing != NULL;
    swept->selects_all = sweeper->scope->selects_all;
    swept->config = bed->header->config;
    swept->tags = facets_copy(bed->tags);
    swept->judgement = status_judge(bed->project);
    return project_end_reading(bed->project, error);
}

static bool propose_and_confirm(Sweeper *sweeper, GError **error)
{
    Swept *swept = sweeper->swept;
    swept->ran_out_of_time = test_bed_must_stop(sweeper->bed) && !children_stop_signal();
    swept->proposal = propose(sweeper, error);
    allow_share(sweeper, 1);
    ConfirmOptions options = {.listing = sweeper->scope->listing,
                              .selected_ids = sweeper->scope->selected_ids};
    if (!swept->proposal ||
        !confirm_proposal(sweeper->bed, swept->proposal, &options, &swept->confirmation, error))
        return false;
    swept->ran_out_of_time |= swept->confirmation.was_cut_short && !children_stop_signal();
    return true;
}

bool sweep_run(Project *project, const SweepOptions *options, Swept *swept, GError **error)
{
    gint64 started_at = g_get_monotonic_time();
    g_autoptr(TestBed) bed = test_bed_open(project, &options->bed, error);
    if (!bed || !test_bed_claim(bed, error))
        return false;
    g_autoptr(Prover) prover = prover_new(bed, options->show_round, error);
    g_auto(SweepScope) scope = {0};
    g_autoptr(GHashTable) proposed = g_hash_table_new(NULL, NULL);
    Sweeper sweeper = {
        .bed = bed,
        .options = options,
        .scope = &scope,
        .swept = swept,
        .started_at = started_at,
        .proposed = proposed,
    };
    allow_share(&sweeper, 1);
    if (!prover || !sweep_scope_find(prover, options->claims, &scope, error) ||
        !choose_entries(&sweeper, error))
        return false;
    allow_share(&sweeper, SHARE_FOR_PROOF);
    if (!prove(&sweeper, prover, error))
        return false;
    swept->lifted_tests = prover->test_ids->len;
    return propose_and_confirm(&sweeper, error) && sum_up(&sweeper, error);
}
