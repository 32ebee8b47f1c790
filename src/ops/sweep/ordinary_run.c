#include "ops/sweep/ordinary_run.h"

#include "base/text.h"
#include "import/import.h"

enum { MESSAGE_MOST_CHARACTERS = 120 };

/* The harness may not know the entry: CI would leave the test out by other means. */
static bool is_left_out(GHashTable *by_entry, const StandingMasks *masks, guint32 test)
{
    g_autoptr(GPtrArray) staying = freeing_edits_leave(by_entry, masks, test);
    for (guint i = 0; i < staying->len; i++) {
        const Entry *entry = staying->pdata[i];
        if (entry->expect == EXPECT_SKIP && !import_has_own_harness(entry))
            return true;
    }
    return false;
}

static GPtrArray *choose_targets(const TestBed *bed, const StandingMasks *masks, const GPtrArray *edits,
                                 const GPtrArray *tests, OrdinaryRun *result)
{
    g_autoptr(GHashTable) by_entry = freeing_edits_by_entry(edits);
    GPtrArray *targets = targets_new();
    for (guint i = 0; i < tests->len; i++) {
        const Target *given = tests->pdata[i];
        guint32 test = history_find_test(bed->project->history, given->test.id);
        if (given->stays_masked && bed->setup.reads_plain_lists)
            g_hash_table_add(result->kept, GUINT_TO_POINTER(test));
        else if (is_left_out(by_entry, masks, test))
            continue;
        /* A round leaves notes on its targets, which must not carry over. */
        Target *target = target_new(&given->test);
        target->neighbourhood = given->neighbourhood;
        g_ptr_array_add(targets, target);
        g_array_append_val(result->asked, test);
        g_hash_table_insert(result->first_rows, GUINT_TO_POINTER(test), NULL);
    }
    return targets;
}

static bool make_patch(const TestBed *bed, const GPtrArray *freeing_edits, OrdinaryRun *result,
                       GError **error)
{
    g_autoptr(GPtrArray) edits = g_ptr_array_new();
    for (guint i = 0; i < freeing_edits->len; i++)
        g_ptr_array_add(edits, ((FreeingEdit *)freeing_edits->pdata[i])->edit);
    g_autoptr(GError) fault = NULL;
    g_autoptr(GArray) rewrites = rewrites_of_edits(bed->project, edits, &fault);
    if (rewrites)
        result->patch = test_bed_make_patch(bed, rewrites, MASKS_IN_FORCE);
    else
        result->fault = g_strdup(fault->message);
    for (guint i = 0; rewrites && i < result->patch->files->len; i++)
        ((PatchedFile *)result->patch->files->pdata[i])->is_needed = true;
    return project_end_reading(bed->project, error);
}

static void take_notes(GPtrArray *from, guint start, GPtrArray *to)
{
    while (from->len > start)
        g_ptr_array_add(to, g_ptr_array_steal_index(from, start));
}

static bool run_targets(TestBed *bed, const GPtrArray *targets, TestStage stage, OrdinaryRun *result,
                        GError **error)
{
    guint note_count = bed->project->notes->len;
    g_autoptr(GError) fault = NULL;
    bool has_run = test_bed_run(bed, result->patch, stage, targets, result->run, &fault);
    if (!has_run && !error_is_failed_start(fault)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    take_notes(bed->project->notes, note_count, result->notes);
    if (!has_run) {
        result->fault = g_strdup(fault->message);
        g_array_set_size(result->run->rows, 0);
    }
    for (guint i = result->run->rows->len; i-- > 0;)
        g_hash_table_insert(result->first_rows, GUINT_TO_POINTER(run_row(result->run, i)->test),
                            GUINT_TO_POINTER(i + 1));
    return true;
}

OrdinaryRun *ordinary_run_new(TestBed *bed, const StandingMasks *masks, const GPtrArray *edits,
                              const GPtrArray *tests, TestStage stage, GError **error)
{
    g_autoptr(OrdinaryRun) result = g_new0(OrdinaryRun, 1);
    result->notes = g_ptr_array_new_with_free_func(g_free);
    result->asked = g_array_new(FALSE, FALSE, sizeof(guint32));
    result->kept = g_hash_table_new(NULL, NULL);
    result->first_rows = g_hash_table_new(NULL, NULL);
    result->run = test_bed_start_run(bed, RUN_VERIFY, error);
    if (!result->run || !make_patch(bed, edits, result, error))
        return NULL;
    g_autoptr(GPtrArray) targets = choose_targets(bed, masks, edits, tests, result);
    if (result->patch && !run_targets(bed, targets, stage, result, error))
        return NULL;
    return g_steal_pointer(&result);
}

void ordinary_run_free(OrdinaryRun *run)
{
    g_clear_pointer(&run->run, run_free);
    g_clear_pointer(&run->patch, run_patch_free);
    g_free(run->fault);
    g_ptr_array_unref(run->notes);
    g_array_unref(run->asked);
    g_hash_table_unref(run->kept);
    g_hash_table_unref(run->first_rows);
    g_free(run);
}

Sighting ordinary_run_sighting(const OrdinaryRun *run, guint32 test)
{
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(run->first_rows, GUINT_TO_POINTER(test)));
    if (!first)
        return (Sighting){.run = run->run};
    return (Sighting){
        .run = run->run, .rows = run_row(run->run, first - 1), .count = rows_span(run->run->rows, first - 1)};
}

Fate ordinary_run_fate(const OrdinaryRun *run, guint32 test)
{
    static const Fate fates[OUTCOME_COUNT] = {
        [OUTCOME_LISTED] = FATE_ABSENT, [OUTCOME_SKIP] = FATE_SKIPPED,
        [OUTCOME_PASS] = FATE_GREEN,    [OUTCOME_XPASS] = FATE_UNEXPECTED_PASS,
        [OUTCOME_XFAIL] = FATE_GREEN,   [OUTCOME_FAIL] = FATE_RED,
        [OUTCOME_ERROR] = FATE_RED,
    };
    if (!g_hash_table_contains(run->first_rows, GUINT_TO_POINTER(test)))
        return FATE_NOT_ASKED;
    Sighting sighting = ordinary_run_sighting(run, test);
    /* A sample's unexpected pass can fail a run although another's failure was expected. */
    Fate worst = FATE_ABSENT;
    for (guint i = 0; i < sighting.count; i++)
        worst = MAX(worst, fates[sighting.rows[i].outcome]);
    if (worst == FATE_GREEN && g_hash_table_contains(run->kept, GUINT_TO_POINTER(test)) &&
        sighting_result(&sighting)->outcome == OUTCOME_PASS)
        return FATE_UNEXPECTED_PASS;
    return worst;
}

char *ordinary_run_message(const OrdinaryRun *run, Project *project, guint32 test)
{
    Sighting sighting = ordinary_run_sighting(run, test);
    guint32 number = sighting.count ? sighting_result(&sighting)->failure : 0;
    for (guint i = 0; i < sighting.count && !number; i++)
        number = sighting.rows[i].failure;
    g_auto(Failure) failure = {0};
    if (!number || !failure_load(&project->failures, number, &failure, NULL))
        return g_strdup("");
    g_autofree char *line = text_summary(failure.message, MESSAGE_MOST_CHARACTERS);
    return g_strconcat(*line ? ": " : "", line, NULL);
}

void ordinary_run_tell_notes(const OrdinaryRun *run, Project *project)
{
    guint told = 0;
    while (told < run->notes->len &&
           g_ptr_array_find_with_equal_func(project->notes, run->notes->pdata[told], g_str_equal, NULL))
        told++;
    /* Lines of a runner's output make sense only together. */
    for (guint i = 0; told < run->notes->len && i < run->notes->len; i++)
        project_note(project, "%s", (char *)run->notes->pdata[i]);
}
