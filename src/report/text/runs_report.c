#include "report/text/runs_report.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"

enum { MOST_RUNS = 40, MOST_CAUSES = 12, MOST_TESTS_OF_CAUSE = 3, MOST_TESTS = 10 };

void runs_print_text(const History *history, bool all)
{
    guint first = all ? 0 : history->runs->len - MIN(history->runs->len, MOST_RUNS);
    size_t name_width = 0, config_width = 0;
    for (guint i = first; i < history->runs->len; i++) {
        const Run *run = history_run(history, i);
        name_width = MAX(name_width, run->name ? text_width(run->name) + 2 : 0);
        config_width = MAX(config_width, text_width(run->config) + 2);
    }
    if (!history->runs->len)
        term_line(STYLE_PLAIN, "The history has no runs; store one with `unskip ingest FILE`.");
    if (first)
        term_line(STYLE_DIM, "%u earlier runs; --all lists them", first);
    for (guint i = first; i < history->runs->len; i++) {
        const Run *run = history_run(history, i);
        g_autofree char *at = clock_format(run->at), *counts = phrase_run_counts(run),
                        *traits = phrase_run_traits(run);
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
    for (guint i = 0; i < history->runs->len; i++)
        json_object_array_add(runs, json_from_run(history_run(history, i)));
    json_print(root);
}

static void print_tests(const GPtrArray *tests, guint most)
{
    for (guint i = 0; i < MIN(tests->len, most); i++)
        term_line(STYLE_PLAIN, "      %s", (char *)tests->pdata[i]);
    if (tests->len > most)
        term_line(STYLE_DIM, "      and %u more", tests->len - most);
}

static void print_causes(const GPtrArray *causes, bool all)
{
    for (guint i = 0; i < causes->len && (all || i < MOST_CAUSES); i++) {
        phrase_print_cause(causes->pdata[i]);
        print_tests(((Cause *)causes->pdata[i])->members, all ? G_MAXUINT : MOST_TESTS_OF_CAUSE);
    }
    if (!all && causes->len > MOST_CAUSES)
        term_line(STYLE_DIM, "  and %u more causes; --all lists everything", causes->len - MOST_CAUSES);
}

void diff_print_text(const Diff *diff, bool all)
{
    static const Style styles[CHANGE_COUNT] = {STYLE_BAD,  STYLE_GOOD, STYLE_BOLD,
                                               STYLE_BOLD, STYLE_WARN, STYLE_BOLD};
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        if (!diff->tests[change]->len)
            continue;
        term_line(styles[change], "%u %s%s:", diff->tests[change]->len, change_names[change],
                  change == CHANGE_FIXED ? ", by how they used to fail" : "");
        if (diff->causes[change])
            print_causes(diff->causes[change]->groups, all);
        else
            print_tests(diff->tests[change], all ? G_MAXUINT : MOST_TESTS);
        term_newline();
    }
    g_autofree char *before = run_label(diff->before), *after = run_label(diff->after);
    term_put(STYLE_BOLD, "From %s to %s:", before, after);
    g_autofree char *totals = phrase_changes(diff);
    term_line(STYLE_PLAIN, " %s", totals);
}

static void add_tests(Json *object, const char *key, const GPtrArray *tests)
{
    Json *array = json_add_array(object, key);
    for (guint i = 0; i < tests->len; i++)
        json_object_array_add(array, json_from_text(tests->pdata[i]));
}

void diff_print_json(const Diff *diff)
{
    g_autoptr(Json) root = json_object_new_object();
    for (Change change = 0; change < CHANGE_COUNT; change++)
        add_tests(root, change_names[change], diff->tests[change]);
    Json *causes = json_add_array(root, "causes");
    for (Change change = 0; change < CHANGE_COUNT; change++) {
        for (guint i = 0; diff->causes[change] && i < diff->causes[change]->groups->len; i++) {
            const Cause *cause = diff->causes[change]->groups->pdata[i];
            Json *group = json_append_object(causes);
            json_set_text(group, "change", change_names[change]);
            json_set_text(group, "cause", cause->text);
            add_tests(group, "tests", cause->members);
        }
    }
    json_print(root);
}
