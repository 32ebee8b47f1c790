#include "report/text/runs_report.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"

enum { MOST_RUNS = 40 };

void runs_print_text(const History *history, bool all)
{
    guint first = all ? 0 : history_run_count(history) - MIN(history_run_count(history), MOST_RUNS);
    size_t name_width = 0;
    size_t config_width = 0;
    for (guint i = first; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        name_width = MAX(name_width, run->name ? text_width(run->name) + 2 : 0);
        config_width = MAX(config_width, text_width(run->config) + 2);
    }
    if (!history_run_count(history))
        term_line(STYLE_PLAIN, "The history has no runs; store one with `unskip ingest FILE`.");
    if (first)
        term_line(STYLE_DIM, "%u earlier runs; --all lists them", first);
    for (guint i = first; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        g_autofree char *at = clock_format(run->times.first);
        g_autofree char *counts = phrase_run_counts(run);
        g_autofree char *traits = phrase_run_traits(run);
        term_put(STYLE_BOLD, "%4" G_GINT64_FORMAT "  ", run->number);
        term_pad(STYLE_BOLD, text_or(run->name, ""), name_width);
        term_put(STYLE_PLAIN, "%s  ", at);
        term_pad(STYLE_PLAIN, run->config, config_width);
        term_put(STYLE_PLAIN, "%s", counts);
        term_line(STYLE_DIM, "%s%s", *traits ? "  " : "", traits);
        if (run_why_broken(run))
            term_line(STYLE_BAD, "      broken: %s", run_why_broken(run));
    }
}

void runs_print_json(const History *history)
{
    g_autoptr(Json) root = json_object_new_object();
    Json *runs = json_add_array(root, "runs");
    for (guint i = 0; i < history_run_count(history); i++)
        json_object_array_add(runs, json_from_run(history_run(history, i)));
    json_print(root);
}
