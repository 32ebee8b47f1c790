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

static GPtrArray *points_of_config(const Trend *trend, const char *config)
{
    GPtrArray *points = g_ptr_array_new();
    for (guint i = 0; i < trend->points->len; i++)
        if (trend_point(trend, i)->run->config == config)
            g_ptr_array_add(points, (TrendPoint *)trend_point(trend, i));
    return points;
}

static void print_points(const char *config, const GPtrArray *points)
{
    g_autofree char *name = markdown_escape(config);
    printf("\n### Config %s\n\n| Run | Day | Tests | Masked by an entry | Masked, yet passing | "
           "Skipped or xfailed by the runner |\n|---|---|--:|--:|--:|--:|\n",
           name);
    guint left_out = points->len - MIN(points->len, MOST_RUNS_LISTED);
    for (guint i = points->len; i-- > left_out;) {
        const TrendPoint *point = points->pdata[i];
        const MaskCounts *counts = &point->counts;
        g_autofree char *label = run_label(point->run);
        g_autofree char *day = clock_format_day(point->run->times.first);
        g_autofree char *run = markdown_escape(label);
        printf("| %s%s | %s | %u | %u | %u | %u |\n", run, point->run->lifted ? ", lifted" : "", day,
               counts->tests, counts->masked, counts->passing, counts->by_runner);
    }
    if (left_out)
        printf("\nThese are the newest %d of %u runs.\n", MOST_RUNS_LISTED, points->len);
}

static void print_trend(const Overview *overview)
{
    const Trend *trend = overview->trend;
    const GPtrArray *configs = overview->judgement->configs;
    puts("\n## Masked tests over time\n");
    if (trend->points->len || trend->unknown_runs)
        puts("Run by run, under the entries that each had.");
    else
        puts("Nothing to show: the history has no whole run.");
    if (trend->unknown_runs)
        printf("%u %s left out, as this history cannot tell what was masked.\n", trend->unknown_runs,
               text_plural(trend->unknown_runs, "run is", "runs are"));
    for (guint i = 0; i < configs->len; i++) {
        g_autoptr(GPtrArray) points = points_of_config(trend, configs->pdata[i]);
        if (points->len)
            print_points(configs->pdata[i], points);
    }
}

void overview_print_markdown(const Overview *overview)
{
    g_autofree char *status =
        status_markdown(&(StatusReport){.project = overview->project, .judgement = overview->judgement});
    printf("# unskip report\n\n%s", status);
    for (int i = 0; i < HEAT_MAP_COUNT; i++)
        print_heat_map(&overview->maps[i]);
    print_trend(overview);
}

static void add_trend(Json *trends, const Trend *trend, const char *config)
{
    g_autoptr(GPtrArray) points = points_of_config(trend, config);
    if (!points->len)
        return;
    Json *object = json_append_object(trends);
    json_set_text(object, "config", config);
    Json *items = json_add_array(object, "points");
    for (guint i = 0; i < points->len; i++) {
        const TrendPoint *point = points->pdata[i];
        Json *item = json_append_object(items);
        json_object_object_add(item, "run", json_from_run(point->run));
        json_set_int(item, "masked", point->counts.masked);
        json_set_int(item, "passing", point->counts.passing);
        json_set_int(item, "by_runner", point->counts.by_runner);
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
    const GPtrArray *configs = overview->judgement->configs;
    for (guint i = 0; i < configs->len; i++)
        add_trend(trends, overview->trend, configs->pdata[i]);
    json_print(root);
}
