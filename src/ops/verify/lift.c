#include "ops/verify/lift.h"

#include "import/import.h"

/* What an entry that stayed in force does to the results of a test. */
enum { MAY_PASS_FALSELY = 1, MAY_SKIP_IN_BODY = 2 };

bool lift_is_for(const TestBed *bed, LiftKind kind, const Entry *entry)
{
    if (!entry->source.format || entry->is_lifted_by_runner ||
        bed->setup.settings->runner == RUNNER_REFERENCE)
        return false;
    /* Only the harness's own complaint of a pass shows that such a list was in force. */
    if (entry_holds_in_some_runs(entry) && entry->expect != EXPECT_SKIP)
        return false;
    if (entry->is_allow_list)
        return false;
    if (entry_heeds_doubts(entry) && (entry->by_design || entry->doubt.kind == DOUBT_COST) &&
        !test_bed_is_asked_for(bed, entry))
        return false;
    /* Lifting a mark that nothing can prove would only make the tests of others fail. */
    if (entry->mark && (!test_bed_runner(bed)->has_plugin || !entry->mark->is_traceable ||
                        (entry->when && condition_find_unknown(entry->when))))
        return false;
    if (entry->is_beside_tests && entry->when && condition_find_unknown(entry->when))
        return false;
    return (entry->expect == EXPECT_RELAX) == (kind == LIFT_TOLERANCES);
}

static void mend_emptied_lists(const Registry *registry, RunPatch *patch)
{
    for (guint i = 0; i < registry->accounts->len; i++) {
        const Account *account = &g_array_index(registry->accounts, Account, i);
        PatchedFile *file = run_patch_find(patch, account->file);
        if (!file)
            continue;
        g_autofree char *emptied = file->text;
        file->text = import_mend_emptied(account->format, emptied);
    }
}

GPtrArray *lift_find_entries(const TestBed *bed, LiftKind kind)
{
    const GPtrArray *all = bed->project->registry->entries;
    GPtrArray *entries = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (lift_is_for(bed, kind, all->pdata[i]))
            g_ptr_array_add(entries, all->pdata[i]);
    return entries;
}

/* The marks of a file follow each other. One that is included twice is traced only in its first use. */
static void trace_marks(Project *project, const GPtrArray *entries, Lift *lift)
{
    g_autoptr(GPtrArray) marks = g_ptr_array_new();
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        const Entry *next = i + 1 < entries->len ? entries->pdata[i + 1] : NULL;
        if (!entry->mark || run_patch_find(lift->patch, entry->source.file))
            continue;
        g_ptr_array_add(marks, entry);
        g_hash_table_add(lift->deleted, entry);
        if (next && next->mark && next->source.file == entry->source.file)
            continue;
        const char *text = sources_read(project->sources, entry->source.file, NULL);
        g_autofree char *traced = import_trace_marks(marks, text);
        run_patch_add(lift->patch, entry->source.file, text, traced);
        g_ptr_array_set_size(marks, 0);
    }
}

Lift *lift_new(TestBed *bed, LiftKind kind, const GPtrArray *entries, GError **error)
{
    const Registry *registry = bed->project->registry;
    g_autoptr(GPtrArray) all = lift_find_entries(bed, kind);
    if (!entries)
        entries = all;
    GPtrArray *edits = edits_new();
    for (guint i = 0; i < entries->len; i++)
        if (!((Entry *)entries->pdata[i])->mark)
            g_ptr_array_add(edits, edit_new(EDIT_REMOVE, entries->pdata[i], "lifted"));
    g_autoptr(Proposal) proposal = proposal_new(bed->project, edits, error);
    if (!proposal)
        return NULL;
    Lift *lift = g_new(Lift, 1);
    lift->kind = kind;
    lift->patch =
        test_bed_make_patch(bed, proposal->rewrites, kind == LIFT_MASKS ? MASKS_LIFTED : MASKS_IN_FORCE);
    lift->deleted = g_hash_table_new(NULL, NULL);
    lift->noted_files = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < proposal->edits->len; i++) {
        const Edit *edit = proposal->edits->pdata[i];
        if (!edit->refusal)
            g_hash_table_add(lift->deleted, (Entry *)edit->entry);
    }
    mend_emptied_lists(registry, lift->patch);
    trace_marks(bed->project, entries, lift);
    return lift;
}

void lift_free(Lift *lift)
{
    run_patch_free(lift->patch);
    g_hash_table_unref(lift->deleted);
    g_hash_table_unref(lift->noted_files);
    g_free(lift);
}

bool lift_has_taken(const Lift *lift, const Entry *entry)
{
    return g_hash_table_contains(lift->deleted, entry) &&
           run_patch_was_read(lift->patch, entry_list_path(entry));
}

/* By test number. */
static bool *mark_targets(const History *history, const GPtrArray *targets)
{
    bool *is_target = g_new0(bool, history_test_end(history));
    for (guint i = 0; i < targets->len; i++)
        is_target[history_find_test(history, ((Target *)targets->pdata[i])->test.id)] = true;
    return is_target;
}

static bool covers_any(const TestBed *bed, const Assessment *assessment, const bool *is_marked)
{
    for (guint i = 0; i < assessment->cells->len; i++) {
        const Cell *cell = assessment_cell(assessment, i);
        if (is_marked[cell->test] && test_bed_may_be(bed, cell->environment))
            return true;
    }
    return false;
}

static void mark_needed_files(const TestBed *bed, Lift *lift, const bool *is_target)
{
    for (guint i = 0; i < bed->judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(bed->judgement, i);
        if (!g_hash_table_contains(lift->deleted, assessment->entry) ||
            !covers_any(bed, assessment, is_target))
            continue;
        PatchedFile *file = run_patch_find(lift->patch, entry_list_path(assessment->entry));
        if (file)
            file->is_needed = true;
    }
}

static guint8 risk_of(const TestBed *bed, const Lift *lift, const Entry *entry)
{
    if (lift_has_taken(lift, entry))
        return 0;
    if (lift->kind == LIFT_TOLERANCES)
        return entry->expect == EXPECT_RELAX ? MAY_PASS_FALSELY : 0;
    if (!lift_is_for(bed, LIFT_MASKS, entry))
        return 0;
    guint8 risk = entry->in_part || entry_holds_in_some_runs(entry) ? MAY_PASS_FALSELY : 0;
    if (import_has_own_harness(entry) || !g_hash_table_contains(lift->deleted, entry))
        risk |= MAY_SKIP_IN_BODY;
    return risk;
}

static void mark_risk(const TestBed *bed, const GArray *cells, guint8 risk, guint8 *risks)
{
    for (guint i = 0; i < cells->len; i++) {
        const Cell *cell = &g_array_index(cells, Cell, i);
        if (test_bed_may_be(bed, cell->environment))
            risks[cell->test] |= risk;
    }
}

/* By test number. */
static guint8 *find_risks(const TestBed *bed, const Lift *lift)
{
    guint8 *risks = g_new0(guint8, history_test_end(bed->project->history));
    for (guint i = 0; i < bed->judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(bed->judgement, i);
        guint8 risk = risk_of(bed, lift, assessment->entry);
        mark_risk(bed, assessment->cells, risk, risks);
        mark_risk(bed, assessment->inapplicable_cells, risk, risks);
    }
    return risks;
}

/* A failure that a tolerance did not prevent still counts for the masks. */
static bool keeps_result(const Lift *lift, const Row *result, guint8 risk)
{
    if (lift->kind == LIFT_TOLERANCES)
        return !risk && outcome_ran(result->outcome);
    return !(risk & MAY_PASS_FALSELY) || !outcome_is_passing(result->outcome);
}

static void vet_rows(const TestBed *bed, const Lift *lift, Run *run)
{
    g_autofree guint8 *risks = find_risks(bed, lift);
    guint kept = 0;
    bool keeps = false;
    for (guint i = 0; i < run->rows->len; i++) {
        Row row = *run_row(run, i);
        if (!row_is_sample(&row))
            keeps = keeps_result(lift, &row, risks[row.test]);
        if (risks[row.test] & MAY_SKIP_IN_BODY)
            row.marks &= (guint16)~MARK_INAPPLICABLE;
        if (lift->kind == LIFT_TOLERANCES && !row_is_sample(&row))
            row.facets = history_intern_strict(bed->project->history, row.facets);
        if (keeps)
            *rows_at(run->rows, kept++) = row;
    }
    g_array_set_size(run->rows, kept);
}

static void note_unread_list(const TestBed *bed, Lift *lift, const Entry *entry)
{
    const char *file = entry_list_path(entry);
    if (!g_hash_table_add(lift->noted_files, (char *)file))
        return;
    const char *advice =
        "if the list is compiled in or copied, set `verify.build` to the command that does so";
    if (entry_holds_in_some_runs(entry))
        advice = "run them with the backend or in the mode that the list is for";
    else if (bed->setup.settings->build->len)
        advice = "nor did `verify.build`, so make the build depend on it";
    const char *kind = sources_is_folder(bed->project->sources, file) ? "folder" : "file";
    project_note(bed->project, "%s: the lift did not take, as the tests did not read this %s; %s", file, kind,
                 advice);
}

/* A list that only unskip applies is not read either, but then its tests run. */
static void note_unread_lists(const TestBed *bed, Lift *lift, const bool *is_target, const Run *run)
{
    g_autofree bool *has_run = g_new0(bool, history_test_end(bed->project->history));
    for (guint i = 0; i < run->rows->len; i++)
        has_run[run_row(run, i)->test] |= outcome_ran(run_row(run, i)->outcome);
    g_autoptr(GHashTable) harmless = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < bed->judgement->assessments->len; i++) {
        const Assessment *assessment = judgement_at(bed->judgement, i);
        const Entry *entry = assessment->entry;
        if (!g_hash_table_contains(lift->deleted, entry) || lift_has_taken(lift, entry) ||
            !covers_any(bed, assessment, is_target))
            continue;
        if (entry->in_part || entry_holds_in_some_runs(entry))
            note_unread_list(bed, lift, entry);
        else if (covers_any(bed, assessment, has_run))
            g_hash_table_add(harmless, (char *)entry_list_path(entry));
        else
            g_ptr_array_add(unread, (Entry *)entry);
    }
    for (guint i = 0; i < unread->len; i++)
        if (!g_hash_table_contains(harmless, entry_list_path(unread->pdata[i])))
            note_unread_list(bed, lift, unread->pdata[i]);
    /* Later rounds have only some of the tests. */
    g_autoptr(GList) settled = g_hash_table_get_keys(harmless);
    for (const GList *file = settled; file; file = file->next)
        g_hash_table_add(lift->noted_files, file->data);
}

bool lift_run(TestBed *bed, Lift *lift, const GPtrArray *targets, Run *run, GError **error)
{
    g_autofree bool *is_target = mark_targets(bed->project->history, targets);
    mark_needed_files(bed, lift, is_target);
    run->lifted = lift->kind == LIFT_MASKS;
    if (!test_bed_run(bed, lift->patch, run->lifted ? STAGE_LIFTED : STAGE_STRICT, targets, run, error))
        return false;
    if (run->lifted && !lift->patch->is_void && !test_bed_must_stop(bed))
        note_unread_lists(bed, lift, is_target, run);
    vet_rows(bed, lift, run);
    return true;
}
