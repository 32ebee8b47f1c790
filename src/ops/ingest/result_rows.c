#include "ops/ingest/result_rows.h"

static bool append_row(Project *project, guint32 test, const Result *result, unsigned marks, GArray *rows,
                       GError **error)
{
    Row row = {
        .test = test,
        .facets = history_intern_facets(project->history, result->facets),
        .duration = (float)result->duration,
        .outcome = (guint8)result->outcome,
        .marks = (guint16)(result->marks | marks),
    };
    bool ok = project_keep_failure(project, result->message, result->text, &row.failure, error);
    g_array_append_val(rows, row);
    return ok;
}

bool result_rows_append(Project *project, TestNumbers *numbers, const Result *result, GArray *rows,
                        GError **error)
{
    guint32 test = numbers ? 0 : history_intern_test(project->history, &result->test);
    if (numbers && !test_numbers_add(numbers, &result->test, &test, error))
        return false;
    bool ok = append_row(project, test, result, 0, rows, error);
    for (size_t i = 0; ok && i < result->sample_count; i++)
        ok = append_row(project, test, &result->samples[i], MARK_SAMPLE, rows, error);
    return ok;
}
