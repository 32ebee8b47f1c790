#include "ops/query/diff.h"

#include "base/order.h"
#include "base/text.h"

const char *const change_names[CHANGE_COUNT] = {"regressed", "fixed",   "added",
                                                "removed",   "skipped", "unskipped"};

const Run *diff_find_run(Project *project, const char *name, GError **error)
{
    gint64 number = 0;
    g_ascii_string_to_signed(name + (*name == '#'), 10, 1, G_MAXINT64, &number, NULL);
    const Run *named = NULL, *numbered = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < history_run_count(project->history); i++) {
        const Run *run = history_run(project->history, i);
        numbered = run->number == number ? run : numbered;
        if (run->name)
            g_ptr_array_add(names, run->name);
        if (g_strcmp0(run->name, name) != 0)
            continue;
        if (named) {
            error_set(error,
                      "both run %" G_GINT64_FORMAT " (%s) and run %" G_GINT64_FORMAT
                      " (%s) are named '%s'; give a number",
                      named->number, named->config, run->number, run->config, name);
            return NULL;
        }
        named = run;
    }
    if (named && numbered && named != numbered)
        project_note(project, "'%s' is taken as a run's name; write '#%s' for the run of that number", name,
                     name);
    g_ptr_array_add(names, NULL);
    if (!named && !numbered && number)
        error_set(error, "there is no run %s; `unskip runs` lists them", name);
    else if (!named && !numbered)
        fail_unknown(error, "run", name, (const char *const *)names->pdata);
    return named ? named : numbered;
}

static Change change_between(const Row *before, const Row *after)
{
    if (!before || !after)
        return before ? CHANGE_REMOVED : CHANGE_ADDED;
    if (outcome_is_failing(before->outcome) && outcome_is_passing(after->outcome))
        return CHANGE_FIXED;
    if (outcome_is_passing(before->outcome) && outcome_is_failing(after->outcome))
        return CHANGE_REGRESSED;
    if (outcome_ran(before->outcome) && after->outcome == OUTCOME_SKIP)
        return CHANGE_SKIPPED;
    return before->outcome == OUTCOME_SKIP && outcome_ran(after->outcome) ? CHANGE_UNSKIPPED : CHANGE_COUNT;
}

/* The run's result for `test`, if that is the next one at `cursor`. */
static const Row *take_result(const GArray *rows, guint *cursor, guint32 test)
{
    if (*cursor == rows->len || rows_at(rows, *cursor)->test != test)
        return NULL;
    guint start = *cursor;
    *cursor += rows_span(rows, start);
    return rows_worst(rows_at(rows, start), *cursor - start);
}

static int compare_tests(const void *a, const void *b)
{
    return order_numbers(((const Row *)a)->test, ((const Row *)b)->test);
}

static const Row *find_result(const GArray *rows, guint32 test)
{
    guint cursor;
    if (!g_array_binary_search((GArray *)rows, &(Row){.test = test}, compare_tests, &cursor))
        return NULL;
    while (cursor > 0 && rows_at(rows, cursor - 1)->test == test)
        cursor--;
    return take_result(rows, &cursor, test);
}

/* For a test that is only in `own_rows`: its result in the other run, if it has another name there. */
static const Row *find_twin_result(const History *history, guint32 test, const GArray *own_rows,
                                   const GArray *other_rows)
{
    const GArray *twins = history_twins(history, test);
    for (guint i = 0; twins && i < twins->len; i++) {
        guint32 twin = g_array_index(twins, guint32, i);
        if (find_result(other_rows, twin) && !find_result(own_rows, twin))
            return find_result(other_rows, twin);
    }
    return NULL;
}

static void note_gaps(Project *project, const Run *run)
{
    g_autofree char *label = run_label(run);
    g_autofree char *why = run_why_incomplete(run);
    if (why)
        project_note(project, "%s may lack tests that still exist: %s", label, why);
}

Diff *diff_runs(Project *project, const Run *before, const Run *after, GError **error)
{
    g_autoptr(GArray) old_rows = history_read_run(project->history, before, error);
    g_autoptr(GArray) new_rows = old_rows ? history_read_run(project->history, after, error) : NULL;
    if (!new_rows || !project_end_reading(project, error))
        return NULL;
    g_autoptr(Diff) diff = g_new(Diff, 1);
    *diff =
        (Diff){before, after, .causes = {[CHANGE_REGRESSED] = causes_new(), [CHANGE_FIXED] = causes_new()}};
    for (Change change = 0; change < CHANGE_COUNT; change++)
        diff->tests[change] = g_ptr_array_new();
    guint before_cursor = 0;
    guint after_cursor = 0;
    for (guint32 test = 1; test < history_test_end(project->history); test++) {
        const Row *old = take_result(old_rows, &before_cursor, test);
        const Row *new = take_result(new_rows, &after_cursor, test);
        if (run_left_unpulled(before, test) || run_left_unpulled(after, test))
            continue;
        if (old && !new &&find_twin_result(project->history, test, old_rows, new_rows))
            continue;
        if (new && !old)
            old = find_twin_result(project->history, test, new_rows, old_rows);
        Change change = old || new ? change_between(old, new) : CHANGE_COUNT;
        if (change == CHANGE_COUNT)
            continue;
        const char *id = history_test(project->history, test)->id;
        const Row *failed = change == CHANGE_FIXED ? old : new;
        g_ptr_array_add(diff->tests[change], (char *)id);
        if (diff->causes[change] && failed &&
            !causes_add(diff->causes[change], &project->failures, failed->failure, id, error))
            return NULL;
    }
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        g_ptr_array_sort(diff->tests[change], text_compare_indirect);
        if (diff->causes[change])
            causes_sort(diff->causes[change]);
    }
    note_gaps(project, before);
    note_gaps(project, after);
    if (before->unpulled || after->unpulled)
        project_note_unpulled(project);
    return g_steal_pointer(&diff);
}

void diff_free(Diff *diff)
{
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        g_ptr_array_unref(diff->tests[change]);
        causes_free(diff->causes[change]);
    }
    g_free(diff);
}
