#include "ops/edit/prune.h"

#include "base/text.h"
#include "model/edit/narrow.h"
#include "ops/query/status_notes.h"

static bool is_freed(const Cell *cell, void *data)
{
    const PruneOptions *options = data;
    return cell_is_proven(cell) && (!options->may_free || options->may_free(cell->test, options->data));
}

static const char *why_not_demoted(const Project *project, const Assessment *assessment)
{
    if (assessment->entry->expect != EXPECT_SKIP)
        return "it is not a skip";
    if (assessment->verdict != VERDICT_NEEDED)
        return "only a skip whose tests all fail becomes an xfail";
    if (assessment->untested)
        return "some of its tests never ran, and may crash";
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (cell->failure.crashed &&
            cell->failure.failures_since_crash < project->registry->policy.min_passes)
            return "one of its tests crashed, hung or had an error";
    }
    return NULL;
}

static bool may_be_narrowed(const Assessment *assessment)
{
    if (assessment_is_held_by_doubt(assessment) || assessment->is_held_by_gap)
        return false;
    return assessment->verdict == VERDICT_PARTIAL || assessment->verdict == VERDICT_PASSING;
}

static void read_ahead(Narrower *narrower, const Judgement *judgement, const GPtrArray *chosen)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < chosen->len; i++)
        if (may_be_narrowed(judgement_at(judgement, ((Entry *)chosen->pdata[i])->index)))
            g_ptr_array_add(entries, chosen->pdata[i]);
    narrower_read_ahead(narrower, entries);
}

/* Else says what stands in the way. */
static Edit *plan_edit(const Project *project, const Narrower *narrower, const Assessment *assessment,
                       const PruneOptions *options, const char **obstacle)
{
    const char *verdict = verdict_names[assessment->verdict];
    bool can_narrow = may_be_narrowed(assessment);
    if (verdict_is_stale(assessment->verdict) && !options->spares_stale)
        return edit_new(EDIT_REMOVE, assessment->entry, verdict);
    NarrowRules rules = {
        .is_freed = is_freed,
        .data = (PruneOptions *)options,
        .can_say = proposal_can_say,
        .project = (Project *)project,
    };
    Edit *edit = narrower && can_narrow ? narrower_plan(narrower, assessment, &rules, verdict) : NULL;
    if (edit)
        return edit;
    if (assessment->pull_need)
        *obstacle = assessment->why;
    else if (options->demote)
        *obstacle = why_not_demoted(project, assessment);
    else if (assessment->is_held_by_gap)
        *obstacle = "the last pull could not read every run";
    else if (assessment_is_held_by_doubt(assessment) && assessment->passing)
        *obstacle = "a pass does not answer its reason, so it is never narrowed, and only --force deletes it";
    else if (!narrower)
        *obstacle = "only a removable, dead or obsolete entry is deleted without --force";
    else if (can_narrow)
        *obstacle = "none of its tests is proven yet";
    else
        *obstacle = "only a partial or passing entry can be narrowed";
    if (!*obstacle)
        return edit_new(EDIT_DEMOTE, assessment->entry, "its tests fail cleanly");
    return options->force && !narrower && !options->demote
               ? edit_new(EDIT_REMOVE, assessment->entry, "forced")
               : NULL;
}

static bool attach_failures(const Project *project, const Assessment *assessment, Edit *edit, GError **error)
{
    for (guint i = 0; i < assessment->cells->len; i++) {
        g_auto(Failure) failure = {0};
        if (!failure_load(&project->failures, assessment_cell(assessment, i)->failure.text, &failure, error))
            return false;
        g_ptr_array_add(edit->demotion.failures, g_strconcat(failure.message, "\n", failure.text, NULL));
    }
    return true;
}

static void add_dead_names(Project *project, const EntryChoice *choice, GPtrArray *edits)
{
    g_autoptr(Judgement) judgement = judgement_of_exemptions(project->registry, project->history);
    g_autoptr(GPtrArray) names = choice_find_entries_so_far(project, judgement, choice, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        const Entry *name = names->pdata[i];
        if (judgement_at(judgement, name->index)->verdict == VERDICT_DEAD)
            g_ptr_array_add(edits, edit_new(EDIT_REMOVE, name, "dead name"));
    }
}

/* The change that made the tests pass may have been dropped since. */
static void note_dirty_proof(Project *project, const Judgement *judgement, const GPtrArray *edits)
{
    guint dirty = 0;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = edits->pdata[i];
        dirty += !edit->refusal && judgement_at(judgement, edit->entry->index)->on_dirty_tree;
    }
    if (dirty)
        project_note(
            project,
            "the evidence for %u %s includes runs on uncommitted changes; commit those with this edit", dirty,
            text_plural(dirty, "entry", "entries"));
}

/* What a glob or --where chooses changes with the list and the history, and nobody has looked at it. */
static bool check_force(const Project *project, const PruneOptions *options, GError **error)
{
    if (!options->force || choice_is_by_name(project, &options->choice))
        return true;
    if (choice_is_all(&options->choice))
        return fail(error, "--force needs the ids of the entries to delete");
    g_autofree char *words = choice_shell_words(&options->choice);
    return fail(error,
                "--force deletes without proof, so it needs each entry's id; `%s status --all%s` lists them",
                project->program, words);
}

static EditKind asked_kind(const PruneOptions *options)
{
    if (options->demote)
        return EDIT_DEMOTE;
    return options->narrow ? EDIT_NARROW : EDIT_REMOVE;
}

Proposal *prune_propose(Project *project, const Judgement *judgement, const PruneOptions *options,
                        GError **error)
{
    if (!check_force(project, options, error))
        return NULL;
    g_autoptr(GPtrArray) chosen = options->only
                                      ? g_ptr_array_ref((GPtrArray *)options->only)
                                      : choice_find_entries(project, judgement, &options->choice, error);
    if (!chosen)
        return NULL;
    g_autoptr(GHashTable) named = choice_find_named(project, &options->choice);
    g_autoptr(Narrower) narrower = options->narrow ? narrower_new(judgement) : NULL;
    if (narrower && !choice_is_by_name(project, &options->choice))
        read_ahead(narrower, judgement, chosen);
    g_autoptr(GPtrArray) edits = edits_new();
    for (guint i = 0; i < chosen->len; i++) {
        const Assessment *assessment = judgement_at(judgement, ((Entry *)chosen->pdata[i])->index);
        const char *obstacle = NULL;
        Edit *edit = plan_edit(project, narrower, assessment, options, &obstacle);
        if (edit)
            g_ptr_array_add(edits, edit);
        if (edit && edit->kind == EDIT_DEMOTE && !attach_failures(project, assessment, edit, error))
            return NULL;
        if (edit || !g_hash_table_contains(named, assessment->entry))
            continue;
        edit = edit_new(asked_kind(options), assessment->entry, NULL);
        g_ptr_array_add(edits, edit);
        edit_refuse(edit, "its verdict is %s (%u passing, %u failing, %u untested), and %s",
                    verdict_names[assessment->verdict], assessment->passing, assessment->failing,
                    assessment->untested, obstacle);
        if (!options->lists_obstacles) {
            edit_fail(edit, error);
            return NULL;
        }
    }
    note_dirty_proof(project, judgement, edits);
    if (edits->len)
        g_ptr_array_extend_and_steal(project->notes, status_describe_ended(judgement));
    if (!choice_has_ids(&options->choice) && !options->spares_stale && !options->spares_dead_names)
        add_dead_names(project, &options->choice, edits);
    return proposal_new(project, g_steal_pointer(&edits), error);
}
