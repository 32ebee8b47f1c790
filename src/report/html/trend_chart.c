#include "report/html/trend_chart.h"

#include "base/clock.h"
#include "report/html/html.h"

enum { LEFT = 56, RIGHT = 544, TOP = 12, BOTTOM = 172, WIDTH = 560, HEIGHT = 200, MOST_DOTS = 40 };

typedef enum { LINE_BY_RUNNER, LINE_MASKED, LINE_PASSING, LINE_COUNT } TrendLine;

static const struct {
    const char *class;
    const char *meaning;
} lines[LINE_COUNT] = {
    [LINE_BY_RUNNER] = {.class = "by-runner", .meaning = "skipped or xfailed by the runner"},
    [LINE_MASKED] = {.class = "by-entry", .meaning = "masked by an entry"},
    [LINE_PASSING] = {.class = "yet-passing", .meaning = "masked, yet passing"},
};

static guint value_on(TrendLine line, const TrendPoint *point)
{
    switch (line) {
    case LINE_BY_RUNNER: return point->counts.by_runner;
    case LINE_MASKED: return point->counts.masked;
    default: return point->counts.passing;
    }
}

/* With its skips switched off, a runner says nothing of how many there are. */
static bool is_on(TrendLine line, const TrendPoint *point)
{
    return line != LINE_BY_RUNNER || !point->run->lifted;
}

/* Half the height of the axis: a round number. */
static guint64 tick_for(const Trend *trend)
{
    guint64 most = 1;
    guint64 unit = 1;
    for (guint i = 0; i < trend->points->len; i++)
        for (TrendLine line = 0; line < LINE_COUNT; line++)
            if (is_on(line, trend_point(trend, i)))
                most = MAX(most, value_on(line, trend_point(trend, i)));
    while (20 * unit < most)
        unit *= 10;
    return (most + 2 * unit - 1) / (2 * unit) * unit;
}

/* Runs are spaced evenly: by the clock, three in a minute and one a month ago would be two dots. */
static int x_of(const Trend *trend, guint index)
{
    guint gaps = trend->points->len - 1;
    return gaps ? LEFT + (int)((guint64)index * (RIGHT - LEFT) / gaps) : (LEFT + RIGHT) / 2;
}

static int y_of(guint64 value, guint64 tick)
{
    return BOTTOM - (int)(value * (BOTTOM - TOP) / (2 * tick));
}

static void print_run_label(const Trend *trend, guint index, const char *anchor)
{
    const Run *run = trend_point(trend, index)->run;
    g_autofree char *day = clock_format_day(run->times.first);
    html_put("<text x='%d' y='%d' text-anchor='%s'>run %u, %s</text>", x_of(trend, index), HEIGHT - 6, anchor,
             (guint)run->number, day);
}

static void print_axes(const Trend *trend, guint64 tick)
{
    for (guint64 value = 0; value <= 2 * tick; value += tick)
        html_put("<path class='grid' d='M%d %dH%d'/><text x='%d' y='%d' text-anchor='end'>%u</text>", LEFT,
                 y_of(value, tick), RIGHT, LEFT - 10, y_of(value, tick) + 4, (guint)value);
    guint last = trend->points->len - 1;
    if (last == 0) {
        print_run_label(trend, 0, "middle");
        return;
    }
    print_run_label(trend, last, "end");
    print_run_label(trend, 0, "start");
}

static void print_line(const Trend *trend, TrendLine line, guint64 tick)
{
    html_put("<g class='%s'><polyline points='", lines[line].class);
    for (guint i = 0; i < trend->points->len; i++)
        if (is_on(line, trend_point(trend, i)))
            html_put("%d,%d ", x_of(trend, i), y_of(value_on(line, trend_point(trend, i)), tick));
    html_put("'/>");
    for (guint i = 0; trend->points->len <= MOST_DOTS && i < trend->points->len; i++) {
        const TrendPoint *point = trend_point(trend, i);
        g_autofree char *label = run_label(point->run);
        if (is_on(line, point))
            html_put("<circle cx='%d' cy='%d' r='3'><title>%s: %u %s</title></circle>", x_of(trend, i),
                     y_of(value_on(line, point), tick), label, value_on(line, point), lines[line].meaning);
    }
    html_put("</g>\n");
}

static void print_numbers(const Trend *trend)
{
    /* One run draws no line, which leaves only colour to tell its dots apart. */
    html_put("<details%s><summary>The numbers</summary><div class='scroll'><table class='numbers'><thead><tr>"
             "<th>Run</th><th>Day</th><th>Tests</th><th>Masked</th><th>Yet passing</th><th>By the runner</th>"
             "</tr></thead><tbody>\n",
             trend->points->len == 1 ? " open" : "");
    for (guint i = trend->points->len; i-- > 0;) {
        const TrendPoint *point = trend_point(trend, i);
        g_autofree char *label = run_label(point->run);
        g_autofree char *day = clock_format_day(point->run->times.first);
        html_put("<tr><td>%s%s</td><td>%s</td><td>%u</td><td>%u</td><td>%u</td><td>%u</td></tr>\n", label,
                 point->run->lifted ? ", lifted" : "", day, point->counts.tests, point->counts.masked,
                 point->counts.passing, point->counts.by_runner);
    }
    html_put("</tbody></table></div></details>");
}

static void print_trend(const Trend *trend)
{
    const TrendPoint *newest = trend_point(trend, trend->points->len - 1);
    guint64 tick = tick_for(trend);
    html_put("<figure><figcaption>Config <b>%s</b>: %u of %u masked in its newest run, %u of them passing"
             "</figcaption><svg viewBox='0 0 %d %d' role='img' aria-label='A chart of the numbers below'>",
             newest->run->config, newest->counts.masked, newest->counts.tests, newest->counts.passing, WIDTH,
             HEIGHT);
    print_axes(trend, tick);
    for (TrendLine line = 0; line < LINE_COUNT; line++)
        print_line(trend, line, tick);
    html_put("</svg>");
    print_numbers(trend);
    html_put("</figure>\n");
}

void html_print_trends(const Overview *overview)
{
    html_put("<section id='trend'><h2>Masked tests over time</h2>\n");
    if (!overview->trend->points->len) {
        html_put("<p class='dim'>Nothing to show: the history has no whole run.</p></section>\n");
        return;
    }
    html_put("<p class='dim'>Run by run, under the entries that each had.</p><ul class='legend'>");
    for (TrendLine line = 0; line < LINE_COUNT; line++)
        html_put("<li><svg class='%s' width='32' height='10'><polyline points='0,5 32,5'/></svg> %s</li>",
                 lines[line].class, lines[line].meaning);
    html_put("</ul><div class='charts'>\n");
    const GPtrArray *configs = overview->judgement->configs;
    for (guint i = 0; i < configs->len; i++) {
        g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(TrendPoint));
        for (guint j = 0; j < overview->trend->points->len; j++)
            if (trend_point(overview->trend, j)->run->config == configs->pdata[i])
                g_array_append_vals(points, trend_point(overview->trend, j), 1);
        if (points->len)
            print_trend(&(Trend){.points = points});
    }
    html_put("</div></section>\n");
}
