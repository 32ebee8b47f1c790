#include "report/html/page_data.h"

#include "base/clock.h"
#include "base/gzip.h"
#include "ops/query/status_notes.h"
#include "report/html/page_entries.h"
#include "report/html/page_runs.h"
#include "report/html/page_values.h"
#include "report/phrases.h"
#include "report/text/status_report.h"

static void add_texts(Json *list, const GPtrArray *texts, guint count)
{
    for (guint i = 0; i < count; i++)
        json_object_array_add(list, page_text(texts->pdata[i]));
}

/* Whoever opens the page did not see standard error. */
static void add_notes(Json *list, const Overview *overview)
{
    g_autofree char *dirty = status_describe_dirty(overview->judgement);
    g_autoptr(GPtrArray) ended = status_describe_ended(overview->judgement);
    g_autoptr(GPtrArray) includes = registry_describe_includes(overview->project->registry);
    if (dirty)
        json_object_array_add(list, page_text(dirty));
    add_texts(list, overview->project->notes, overview->judgement_notes);
    add_texts(list, ended, ended->len);
    add_texts(list, includes, includes->len);
}

static void add_verdicts(Json *list)
{
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        Json *item = json_append_object(list);
        page_set_text(item, "name", verdict_names[verdict]);
        page_set_text(item, "gloss", verdict_gloss(verdict));
        json_set_bool(item, "isStale", verdict_is_stale(verdict));
    }
}

static void add_squares(Json *list, const Matrix *matrix, guint row)
{
    for (guint column = 0; column < matrix->columns->len; column++) {
        const Square *square = matrix_square(matrix, row, column);
        if (!square) {
            json_object_array_add(list, NULL);
            continue;
        }
        Json *item = json_append_object(list);
        json_set_int(item, "passing", square->passing);
        json_set_int(item, "failing", square->failing);
        json_set_int(item, "skipped", square->masked);
        json_set_int(item, "unrun", square->never_run);
        json_object_object_add(item, "tests", page_numbers(square->tests));
    }
}

static void add_map(Json *item, const HeatMap *map)
{
    const Matrix *matrix = map->matrix;
    page_set_text(item, "rowKey", map->query.row_key);
    page_set_text(item, "columnKey", map->query.column_key);
    page_set_text(item, "whyEmpty", map->why_empty);
    page_set_text(item, "note", map->note);
    Json *columns = json_add_array(item, "columns");
    Json *rows = json_add_array(item, "rows");
    if (!matrix)
        return;
    add_texts(columns, matrix->columns, matrix->columns->len);
    for (guint i = 0; i < matrix->rows->len; i++) {
        Json *row = json_append_object(rows);
        page_set_text(row, "name", matrix->rows->pdata[i]);
        add_squares(json_add_array(row, "squares"), matrix, i);
    }
}

char *page_data_encode(const Overview *overview)
{
    Project *project = overview->project;
    g_autoptr(Json) root = json_object_new_object();
    page_take_text(root, "madeAt", clock_format(g_get_real_time()));
    page_take_text(root, "commit", vcs_resolve(project_vcs(project), "HEAD"));
    page_take_text(root, "branch", vcs_branch_of(project_vcs(project), "HEAD"));
    page_take_text(root, "basis", status_describe_basis(project->history, overview->judgement));
    page_set_text(root, "program", project->program);
    add_notes(json_add_array(root, "notes"), overview);
    add_verdicts(json_add_array(root, "verdicts"));
    page_add_entries(root, overview);
    page_add_runs(root, overview);
    Json *maps = json_add_array(root, "maps");
    for (int i = 0; i < HEAT_MAP_COUNT; i++)
        add_map(json_append_object(maps), &overview->maps[i]);

    g_autoptr(GBytes) packed = gzip_text(json_line(root));
    return g_base64_encode(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
}
