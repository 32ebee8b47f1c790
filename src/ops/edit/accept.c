#include "ops/edit/accept.h"

#include "base/text.h"
#include "model/edit/narrow.h"
#include "ops/query/status_notes.h"

#define WHY "passed unexpectedly"

typedef struct {
    const Project *project;
    const Run *run;
    const Environment *environment;
    const Narrower *narrower;
    GHashTable *passes; /* by test: the findings of the entry at hand */
} Acceptance;

/* The labels of the samples that passed, if the entry may cover another that did not; else NULL. */
static GPtrArray *find_lone_samples(const Acceptance *acceptance, const Finding *finding)
{
    g_auto(TestRecord) record = history_index_record(acceptance->narrower->index, finding->result->test);
    Subject parent = test_record_subject(&record, acceptance->run, finding->result);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    bool has_others = false;
    const Row *end = row_skip_samples(finding->result, run_row(acceptance->run, acceptance->run->rows->len));
    for (const Row *row = finding->result + 1; finding->row != finding->result && row < end; row++) {
        Subject sample = history_sample_subject(acceptance->project->history, &parent, row);
        Truth truth = entry_applies(finding->entry, &sample);
        if (truth == TRUTH_TRUE && outcome_is_passing(row->outcome))
            g_ptr_array_add(passed, (char *)subject_get(&sample, "sample"));
        else
            has_others |= truth != TRUTH_FALSE;
    }
    return has_others ? g_steal_pointer(&passed) : NULL;
}

static bool fails_on_newer_code(const Acceptance *acceptance, const Cell *cell)
{
    const Lineage *lineage = history_lineage(acceptance->project->history);
    return cell->discount == DISCOUNT_UNDONE ||
           lineage_has_other_code(lineage, cell->failure.run, acceptance->run);
}

static bool passed_whole(const Cell *cell, void *data)
{
    const Acceptance *acceptance = data;
    const Finding *finding = cell->environment == acceptance->environment
                                 ? g_hash_table_lookup(acceptance->passes, GUINT_TO_POINTER(cell->test))
                                 : NULL;
    if (cell->state == CELL_FAILING && fails_on_newer_code(acceptance, cell))
        return false;
    g_autoptr(GPtrArray) lone = finding ? find_lone_samples(acceptance, finding) : NULL;
    return finding && !lone;
}

static void except_samples(const Acceptance *acceptance, const Finding *finding, Edit **edit)
{
    g_autoptr(GPtrArray) labels = find_lone_samples(acceptance, finding);
    if (!labels)
        return;
    if (!*edit)
        *edit = edit_new(EDIT_NARROW, finding->entry, WHY);
    Selector *except = selector_new();
    g_ptr_array_add((*edit)->narrowing.excepts, except);
    selector_add(except, "test", PATTERN_EXACT,
                 history_test(acceptance->project->history, finding->result->test)->id, NULL);
    selector_add(except, "config", PATTERN_EXACT, acceptance->run->config, NULL);
    bool has_siblings =
        environments_in(acceptance->narrower->index->environments, acceptance->run->config)->len > 1;
    FACETS_EACH (tag, has_siblings ? acceptance->environment->tags : NULL)
        selector_add(except, tag.key, PATTERN_EXACT, tag.value, NULL);
    for (guint i = 0; i < labels->len; i++)
        selector_add(except, "sample", PATTERN_EXACT, text_or(labels->pdata[i], ""), NULL);
    if (finding->entry->source.format)
        edit_refuse(*edit, "only some of a test's samples passed, which this list cannot say");
}

static Edit *plan_edit(Acceptance *acceptance, const Assessment *assessment, const GPtrArray *findings,
                       const NarrowRules *rules)
{
    g_hash_table_remove_all(acceptance->passes);
    for (guint i = 0; i < findings->len; i++)
        g_hash_table_insert(acceptance->passes,
                            GUINT_TO_POINTER(((Finding *)findings->pdata[i])->result->test),
                            findings->pdata[i]);
    Edit *edit = narrower_plan(acceptance->narrower, assessment, rules, WHY);
    for (guint i = 0; i < findings->len; i++)
        except_samples(acceptance, findings->pdata[i], &edit);
    if (!edit) {
        edit = edit_new(EDIT_NARROW, assessment->entry, WHY);
        edit_refuse(edit,
                    "the tests that passed have failed on newer code, or a newer complete run lacks them");
    }
    return edit;
}

/* By entry index. */
static GPtrArray *group_passes(Project *project, const Check *check)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < project->registry->entries->len; i++)
        g_ptr_array_add(groups, g_ptr_array_new());
    for (guint i = 0; i < check->findings->len; i++) {
        const Finding *finding = check_finding(check, i);
        if (finding->kind != FINDING_UNEXPECTED_PASS)
            continue;
        const char *test = history_test(project->history, finding->result->test)->id;
        if (!finding->entry) {
            project_note(project, "%s is under no entry: remove the mark in its code", test);
            continue;
        }
        g_ptr_array_add(groups->pdata[finding->entry->index], (Finding *)finding);
        /* A foreign list is what its runner reads, so there the edit is enough. */
        if (finding->row->outcome == OUTCOME_XPASS && !finding->entry->source.format)
            project_note(project, "the runner itself expected %s to fail: remove the mark in its code too",
                         test);
    }
    return groups;
}

static bool has_stored_run(const History *history)
{
    for (guint i = 0; i < history_run_count(history); i++)
        if (history_run(history, i)->number)
            return true;
    return false;
}

static void note_what_is_left(Project *project, const Proposal *proposal)
{
    guint spared = 0;
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        if (edit->kind == EDIT_NARROW && edit->narrowing.spares_unseen && !edit->narrowing.kept->len &&
            !selector_names_tests(edit->entry->match))
            spared++;
    }
    if (spared)
        project_note(project,
                     "%u %s may also cover tests that this run lacks, and so %s; if the run has the whole "
                     "suite, accept it with --complete",
                     spared, text_plural(spared, "entry", "entries"), text_plural(spared, "stays", "stay"));
    guint refused = proposal->edits->len - proposal->made;
    if (refused)
        project_note(project, "the gate stays red until %u %s edited by hand", refused,
                     text_plural(refused, "entry is", "entries are"));
}

static const Environment *find_environment(const Judgement *judgement, const Run *run, GError **error)
{
    const Membership *membership = environments_membership(judgement->index->environments, run);
    if (membership->legs->len == 1 && ((Environment *)membership->legs->pdata[0])->state == ENVIRONMENT_LIVE)
        return membership->legs->pdata[0];
    if (membership->legs->len > 1)
        error_set(error,
                  "the run fits several environments, such as '%s' and '%s'; say which one ran with --tag",
                  ((Environment *)membership->legs->pdata[0])->name,
                  ((Environment *)membership->legs->pdata[1])->name);
    else
        error_set(error, "the run's environment '%s' is %s, so its passes free nothing",
                  membership->own->name, environment_state_names[membership->own->state]);
    return NULL;
}

/* Whether the history knows every test that the run's code has. */
static bool knows_every_test(const Judgement *judgement, const Run *run, const Environment *environment)
{
    const Run *census = census_newest(judgement->index->censuses, NULL, environment);
    if (!census)
        return false;
    return census == run || run_has_same_code(census, run) || (!census->code.commit && !run->code.commit);
}

static Proposal *propose(Project *project, const Check *check, GError **error)
{
    g_autoptr(Judgement) judgement = judgement_new(project->registry, project->history);
    const Environment *environment = find_environment(judgement, check->run, error);
    if (!environment)
        return NULL;
    g_autoptr(Narrower) narrower = narrower_new(judgement);
    g_autoptr(GHashTable) passes = g_hash_table_new(NULL, NULL);
    Acceptance acceptance = {.project = project,
                             .run = check->run,
                             .environment = environment,
                             .narrower = narrower,
                             .passes = passes};
    NarrowRules rules = {
        .is_freed = passed_whole,
        .data = &acceptance,
        .can_say = proposal_can_say,
        .project = project,
        .by_name = !knows_every_test(judgement, check->run, environment),
        .keeps_configs = true,
        .spares_default = !project->registry->configs->len && !has_stored_run(project->history),
    };
    g_autoptr(GPtrArray) groups = group_passes(project, check);
    g_autoptr(GPtrArray) edits = edits_new();
    for (guint i = 0; i < groups->len; i++)
        if (((GPtrArray *)groups->pdata[i])->len)
            g_ptr_array_add(edits,
                            plan_edit(&acceptance, judgement_at(judgement, i), groups->pdata[i], &rules));
    if (edits->len)
        g_ptr_array_extend_and_steal(project->notes, status_describe_ended(judgement));
    return proposal_new(project, g_steal_pointer(&edits), error);
}

Proposal *accept_propose(Project *project, const Check *check, GError **error)
{
    if (!check_config_is_listed(project, check, error))
        return NULL;
    /* Whoever accepts a run means it, whichever commit it was made on. */
    Standing *standing = &((Run *)check->run)->standing;
    Standing placed = *standing;
    if (!run_counts(check->run))
        *standing = (Standing){0};
    history_order_runs(project->history);
    /* One run must not retire the other legs, and so free its tests there too. */
    Policy *policy = &project->registry->policy;
    guint max_age_days = policy->max_age_days;
    policy->max_age_days = G_MAXUINT16;
    Proposal *proposal = propose(project, check, error);
    policy->max_age_days = max_age_days;
    *standing = placed;
    history_order_runs(project->history);
    if (proposal)
        note_what_is_left(project, proposal);
    return proposal;
}
