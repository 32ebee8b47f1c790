#include "ops/query/overview.h"

#include "ops/query/registry_ages.h"

/* A suite without these facets still gets the rest of its report. */
static HeatMap heat_map_of(Project *project, const char *column_key, const Filter *filter)
{
    HeatMap map = {
        .query = {.row_key = "op", .column_key = column_key, .filter = filter, .keeps_tests = true}};
    g_autoptr(GError) error = NULL;
    guint notes = project->notes->len;
    g_autoptr(Matrix) matrix = matrix_new(project, &map.query, &error);
    map.note = project->notes->len > notes ? project->notes->pdata[notes] : NULL;
    if (!history_run_count(project->history))
        map.why_empty = g_strdup("the history has no runs");
    else if (!matrix)
        map.why_empty = g_strdup(error->message);
    else if (!matrix->rows->len)
        map.why_empty = g_strdup_printf("no test has both the facets 'op' and '%s'", column_key);
    else
        map.matrix = g_steal_pointer(&matrix);
    return map;
}

Overview *overview_new(Project *project)
{
    Overview *overview = g_new0(Overview, 1);
    overview->project = project;
    overview->judgement = status_judge(project);
    project_note_unpulled(project);
    overview->judgement_notes = project->notes->len;
    overview->every_test = filter_parse(NULL, NULL);
    overview->maps[0] = heat_map_of(project, "dtype", overview->every_test);
    overview->maps[1] = heat_map_of(project, "opset", overview->every_test);
    overview->trend = trend_new(project);
    return overview;
}

bool overview_add_details(Overview *overview, GError **error)
{
    overview->recent = recent_history_new(overview->project, overview->judgement, error);
    if (!overview->recent || !project_end_reading(overview->project, error))
        return false;
    overview->ages = registry_ages(overview->project);
    return true;
}

void overview_free(Overview *overview)
{
    g_clear_pointer(&overview->recent, recent_history_free);
    g_clear_pointer(&overview->ages, g_array_unref);
    for (HeatMap *map = overview->maps; map < overview->maps + HEAT_MAP_COUNT; map++) {
        g_clear_pointer(&map->matrix, matrix_free);
        g_free(map->why_empty);
    }
    trend_free(overview->trend);
    filter_free(overview->every_test);
    judgement_free(overview->judgement);
    g_free(overview);
}
