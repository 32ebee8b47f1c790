#include "report/text/diff_report.h"

#include "report/json_parts.h"
#include "report/phrases.h"

enum { MOST_CAUSES = 12, MOST_TESTS_OF_CAUSE = 3, MOST_TESTS = 10 };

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
    g_autofree char *before = run_label(diff->before);
    g_autofree char *after = run_label(diff->after);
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
