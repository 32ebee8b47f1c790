#include "report/html/overview_report.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/ci/status_markdown.h"
#include "report/escape.h"
#include "report/json_parts.h"
#include "report/text/matrix_report.h"

#include <stdio.h>

enum { MOST_RUNS_LISTED = 20 };

static void print_heat_map(const HeatMap *map)
{
    printf("\n## %s × %s\n\n", map->query.row_key, map->query.column_key);
    g_autofree char *remark = markdown_escape(map->matrix ? text_or(map->note, "") : map->why_empty);
    if (map->matrix)
        matrix_print_markdown(map->matrix);
    if (*remark)
        printf("%s%s.\n", map->matrix ? "\n" : "Nothing to show: ", remark);
}

static void print_trend(const Trend *trend)
{
    g_autofree char *config = markdown_escape(trend->config);
    printf("\n### Config %s\n\n| Run | Day | Tests | Masked by an entry | Masked, yet passing | "
           "Skipped or xfailed by the runner |\n|---|---|--:|--:|--:|--:|\n",
           config);
    guint left_out = trend->points->len - MIN(trend->points->len, MOST_RUNS_LISTED);
    for (guint i = trend->points->len; i-- > left_out;) {
        const TrendPoint *point = trend_point(trend, i);
        g_autofree char *label = run_label(point->run);
        g_autofree char *day = clock_format_day(point->run->times.first);
        g_autofree char *run = markdown_escape(label);
        printf("| %s%s | %s | %u | %u | %u | %u |\n", run, point->run->lifted ? ", lifted" : "", day,
               point->tests, point->masked, point->passing, point->by_runner);
    }
    if (left_out)
        printf("\nThese are the newest %d of %u runs.\n", MOST_RUNS_LISTED, trend->points->len);
}

void overview_print_markdown(const Overview *overview)
{
    g_autofree char *status =
        status_markdown(&(StatusReport){.project = overview->project, .judgement = overview->judgement});
    printf("# unskip report\n\n%s", status);
    for (int i = 0; i < HEAT_MAP_COUNT; i++)
        print_heat_map(&overview->maps[i]);
    puts("\n## Masked tests over time\n");
    puts(overview->trends->len ? "Run by run, under today's entries."
                               : "Nothing to show: the history has no whole run.");
    for (guint i = 0; i < overview->trends->len; i++)
        print_trend(&g_array_index(overview->trends, Trend, i));
}

static void add_trend(Json *trends, const Trend *trend)
{
    Json *object = json_append_object(trends);
    json_set_text(object, "config", trend->config);
    Json *points = json_add_array(object, "points");
    for (guint i = 0; i < trend->points->len; i++) {
        const TrendPoint *point = trend_point(trend, i);
        Json *item = json_append_object(points);
        json_object_object_add(item, "run", json_from_run(point->run));
        json_set_int(item, "masked", point->masked);
        json_set_int(item, "passing", point->passing);
        json_set_int(item, "by_runner", point->by_runner);
    }
}

void overview_print_json(const Overview *overview)
{
    g_autoptr(Json) root =
        status_to_json(&(StatusReport){.project = overview->project, .judgement = overview->judgement});
    Json *matrices = json_add_array(root, "matrices");
    Json *trends = json_add_array(root, "trends");
    for (int i = 0; i < HEAT_MAP_COUNT; i++)
        if (overview->maps[i].matrix)
            json_object_array_add(matrices, matrix_to_json(overview->maps[i].matrix));
    for (guint i = 0; i < overview->trends->len; i++)
        add_trend(trends, &g_array_index(overview->trends, Trend, i));
    json_print(root);
}
