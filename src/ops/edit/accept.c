#include "ops/edit/accept.h"

#include "base/text.h"
#include "model/edit/narrow.h"

#define WHY "passed unexpectedly"

typedef struct {
    const Project *project;
    const Run *run;
    const Narrower *narrower;
    GHashTable *passes; /* by test: the findings of the entry at hand */
} Acceptance;

static const Row *end_of_samples(const Run *run, const Row *result)
{
    const Row *end = result + 1;
    while (end < run_row(run, run->rows->len) && end->marks & MARK_SAMPLE)
        end++;
    return end;
}

/* The labels of the samples that passed, if the entry may cover another that did not; else NULL. */
static GPtrArray *find_lone_samples(const Acceptance *acceptance, const Finding *finding)
{
    g_auto(TestRecord) record = survey_record(acceptance->narrower->survey, finding->result->test);
    Subject parent = test_record_subject(&record, acceptance->run, finding->result);
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    bool has_others = false;
    for (const Row *row = finding->result + 1, *end = end_of_samples(acceptance->run, finding->result);
         finding->row != finding->result && row < end; row++) {
        Subject sample = history_sample_subject(record.history, &parent, row);
        Truth truth = entry_applies(finding->entry, &sample);
        if (truth == TRUTH_TRUE && outcome_is_passing(row->outcome))
            g_ptr_array_add(passed, (char *)subject_get(&sample, "sample"));
        else
            has_others |= truth != TRUTH_FALSE;
    }
    return has_others ? g_steal_pointer(&passed) : NULL;
}

static bool passed_whole(const Assessment *assessment G_GNUC_UNUSED, const Cell *cell, void *data)
{
    const Acceptance *acceptance = data;
    const Finding *finding = cell->config == acceptance->run->config
                                 ? g_hash_table_lookup(acceptance->passes, GUINT_TO_POINTER(cell->test))
                                 : NULL;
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
    if (!edit)
        edit_refuse(edit = edit_new(EDIT_NARROW, assessment->entry, WHY),
                    "a newer complete run lacks the tests that passed");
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
    for (guint i = 0; i < history->runs->len; i++)
        if (history_run(history, i)->number)
            return true;
    return false;
}

static bool names_its_tests(const Entry *entry)
{
    const Clause *clause = selector_clause(entry->match, "test");
    clause = clause ? clause : selector_clause(entry->match, "name");
    for (guint i = 0; clause && i < clause->patterns->len; i++)
        if (((Pattern *)clause->patterns->pdata[i])->kind != PATTERN_EXACT)
            return false;
    return clause;
}

static void note_what_is_left(Project *project, const Proposal *proposal, bool may_lack_tests)
{
    guint open = 0, refused = proposal->edits->len - proposal->made;
    for (guint i = 0; may_lack_tests && i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        open += edit->kind == EDIT_REMOVE && !edit->refusal && !names_its_tests(edit->entry);
    }
    if (open)
        project_note(project,
                     "%u removed %s may also cover tests that no run has had; if this run was only a part of "
                     "the suite, keep %s and accept a whole one, with --complete",
                     open, text_plural(open, "entry", "entries"), text_plural(open, "it", "them"));
    if (refused)
        project_note(project, "the gate stays red until %u %s edited by hand", refused,
                     text_plural(refused, "entry is", "entries are"));
}

Proposal *accept_propose(Project *project, const Check *check, GError **error)
{
    const Run *run = check->run;
    Registry *registry = project->registry;
    if (!check_config_is_listed(project, check, error))
        return NULL;
    /* Whoever accepts a run means it, whichever commit it was made on. */
    bool is_foreign = run->foreign;
    ((Run *)run)->foreign = false;
    g_autoptr(Judgement) judgement = judgement_new(registry, project->history);
    g_autoptr(Narrower) narrower = narrower_new(registry, project->history);
    g_autoptr(GPtrArray) groups = group_passes(project, check), edits = edits_new();
    g_autoptr(GHashTable) passes = g_hash_table_new(NULL, NULL);
    Acceptance acceptance = {project, run, narrower, passes};
    NarrowRules rules = {passed_whole, &acceptance,
                         .by_name = survey_census(narrower->survey, NULL, run->config) < 0,
                         .keeps_configs = true,
                         .spares_default = !registry->configs->len && !has_stored_run(project->history)};
    for (guint i = 0; i < groups->len; i++)
        if (((GPtrArray *)groups->pdata[i])->len)
            g_ptr_array_add(edits,
                            plan_edit(&acceptance, judgement_at(judgement, i), groups->pdata[i], &rules));
    Proposal *proposal = proposal_new(project, g_steal_pointer(&edits), error);
    ((Run *)run)->foreign = is_foreign;
    if (proposal)
        note_what_is_left(project, proposal, rules.by_name);
    return proposal;
}
