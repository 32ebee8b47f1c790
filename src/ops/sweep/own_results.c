#include "ops/sweep/own_results.h"

#include "import/import.h"
#include "model/judge/run_reading.h"
#include "rerun/patch/compiled_in.h"

/* With the edit in place the entry is as good as lifted, and its check is strict. */
static RunReading read_as_lifted(const TestBed *bed, const Entry *entry, const Sighting *sighting,
                                 guint32 test, bool *is_sampled)
{
    Entry as_skip = *entry;
    as_skip.expect = EXPECT_SKIP;
    as_skip.source.description = NULL;
    g_auto(TestRecord) record = history_index_record(bed->judgement->index, test);
    CellReader reader = cell_reader_start(&record, &as_skip);
    *is_sampled = reader.sampled;
    return cell_reader_read(&reader, sighting);
}

static Shortfall check_freed(const TestBed *bed, const OrdinaryRun *run, const Edit *edit, guint32 test)
{
    Sighting sighting = ordinary_run_sighting(run, test);
    const char *id = history_test(bed->project->history, test)->id;
    g_autofree char *message = ordinary_run_message(run, bed->project, test);
    bool is_sampled;
    RunReading reading = read_as_lifted(bed, edit->entry, &sighting, test, &is_sampled);
    Fate fate = ordinary_run_fate(run, test);
    /* An expected failure of another sample can end the test before those of this entry. */
    if (is_sampled && fate == FATE_GREEN && sighting_result(&sighting)->outcome == OUTCOME_XFAIL &&
        !reading.any_failure)
        return (Shortfall){0};
    Shortfall shortfall = {.test = test, .has_failed = reading.any_failure || reading.discredits};
    if (shortfall.has_failed)
        shortfall.why =
            g_strdup_printf("%s fails when it runs the ordinary way, among its neighbours%s", id, message);
    else if (fate == FATE_UNEXPECTED_PASS && !is_sampled)
        shortfall.why = g_strdup_printf("a second mask still expects %s to fail", id);
    else if (!reading.blocked && (reading.passed || reading.inapplicable))
        shortfall.why = NULL;
    else if (fate == FATE_SKIPPED || reading.gap == GAP_SKIPPED)
        shortfall.why = g_strdup_printf("a second mask still skips %s%s", id, message);
    else
        return (Shortfall){.why = g_strdup_printf("the run does not show for sure that %s passed", id),
                           .test = test,
                           .needs_notes = true};
    return shortfall;
}

/* Only the plugin and a list's own harness report that a failure was expected. */
static Shortfall check_demoted(const TestBed *bed, const OrdinaryRun *run, const Edit *edit, guint32 test)
{
    Sighting sighting = ordinary_run_sighting(run, test);
    const Row *result = sighting_result(&sighting);
    bool is_applied = test_bed_runner(bed)->has_plugin || import_has_own_harness(edit->entry);
    if (result->outcome == OUTCOME_XFAIL || (result->outcome == OUTCOME_FAIL && !is_applied))
        return (Shortfall){0};
    g_autofree char *message = ordinary_run_message(run, bed->project, test);
    char *why = g_strdup_printf("the outcome of %s is %s, and not an expected failure%s",
                                history_test(bed->project->history, test)->id, outcome_names[result->outcome],
                                message);
    return (Shortfall){.why = why, .test = test};
}

static Shortfall check_test(const TestBed *bed, const OrdinaryRun *run, const Edit *edit, guint32 test)
{
    if (!ordinary_run_sighting(run, test).count) {
        char *why = g_strdup_printf("%s did not run; a second mask may leave it out",
                                    history_test(bed->project->history, test)->id);
        return (Shortfall){.why = why, .test = test, .needs_notes = true};
    }
    if (edit->kind == EDIT_DEMOTE)
        return check_demoted(bed, run, edit, test);
    return check_freed(bed, run, edit, test);
}

/* The freed tests can pass although the run has not put the edit to the test. */
static char *why_untried(const TestBed *bed, const OrdinaryRun *run, const FreeingEdit *edit)
{
    const Entry *entry = edit->edit->entry;
    const PatchedFile *file = run_patch_find(run->patch, entry_list_path(entry));
    if (file && file->was_read && freeing_edit_writes_lines(edit) && !edit->kept->len)
        return g_strdup("the command selects none of the tests that it keeps, so nothing shows that the "
                        "harness understands the new lines");
    if (!file || file->way == STAND_IN_TOLD || file->was_read)
        return NULL;
    if (entry->is_beside_tests && bed->setup.settings->runner != RUNNER_LIT &&
        !bed->setup.settings->build->len)
        return g_strdup("trying it takes a build; set `verify.build`, or give sweep --build");
    if (entry->is_beside_tests)
        return g_strdup(
            "neither a build nor the tests read this file, so the tests that ran are not its own");
    if (compiled_in_has_entry(&bed->setup, entry))
        return g_strdup("the list is compiled into the program; set `verify.build`, or give sweep --build");
    if (import_has_own_harness(entry) &&
        (entry->in_part || entry->expect == EXPECT_RELAX || entry_holds_in_some_runs(entry)))
        return g_strdup("the tests did not read this list, so their passes say nothing about the edit");
    return NULL;
}

Shortfall own_results_check(const TestBed *bed, const OrdinaryRun *run, const FreeingEdit *edit)
{
    Shortfall shortfall = {.why = why_untried(bed, run, edit)};
    for (guint i = 0; i < edit->tests->len && !shortfall.why; i++)
        shortfall = check_test(bed, run, edit->edit, g_array_index(edit->tests, guint32, i));
    return shortfall;
}

void shortfall_clear(Shortfall *shortfall)
{
    g_free(shortfall->why);
}
