#include "ops/query/export.h"

static bool export_run(Project *project, const ExportQuery *query, const Run *run, Deriver *deriver,
                       GError **error)
{
    g_autoptr(GArray) rows = history_read_run(project->history, run, error);
    if (!rows || !project_end_reading(project, error))
        return false;
    Subject result = {0};
    int sample = -1;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows_at(rows, i);
        sample = row->marks & MARK_SAMPLE ? sample + 1 : -1;
        if (sample < 0) {
            result = history_subject(project->history, run, row);
            deriver_fill(deriver, &result);
        }
        Subject subject = sample < 0 ? result : history_sample_subject(project->history, &result, row);
        if ((sample >= 0 && !query->samples) || !filter_accepts(query->filter, &subject))
            continue;
        g_auto(Failure) failure = {0};
        if (!failure_load(&project->failures, row->failure, &failure, error))
            return false;
        query->write(&(ExportedResult){run, row, &subject, &failure, sample});
    }
    return true;
}

bool export_results(Project *project, const ExportQuery *query, GError **error)
{
    if (!query->run || query->run->unpulled)
        project_note_unpulled(project);
    g_autoptr(Deriver) deriver = deriver_new(project->registry->rules);
    for (guint i = 0; i < history_run_count(project->history); i++) {
        const Run *run = history_run(project->history, i);
        if ((!query->run || run == query->run) && !export_run(project, query, run, deriver, error))
            return false;
    }
    return true;
}
