/* A googletest program. In a lifted run, DISABLED_ tests run. */
#include "base/text.h"
#include "model/match/disabled_name.h"
#include "rerun/runner.h"

#define RUN_LINE "[ RUN      ] "

static char *full_name(const Test *test)
{
    return g_strconcat(test->suite, ".", test->name, NULL);
}

/* Under a patch the test may have lost a prefix. */
static GPtrArray *possible_names(const Test *test)
{
    char *name = full_name(test);
    GPtrArray *names = disabled_name_successors(name);
    g_ptr_array_add(names, name);
    return names;
}

static void add_to_filter(GString *filter, const Test *test, bool is_lifted)
{
    g_autoptr(GPtrArray) names = possible_names(test);
    for (guint i = is_lifted ? names->len - 1 : 0; i < names->len; i++) {
        if (filter->len)
            g_string_append_c(filter, ':');
        /* A filter has no escapes, but '?' stands for any character. */
        g_string_append(filter, g_strdelimit(names->pdata[i], "-:*", '?'));
    }
}

static bool prepare(Launch *launch, GError **error G_GNUC_UNUSED)
{
    if (!launch->targets) {
        launch_add(launch, "--gtest_list_tests");
        if (launch->setup->list_scope != LIST_SELECTED)
            launch_add(launch, "--gtest_filter=*");
        launch->plan.stdout_path = launch->report;
        return true;
    }
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; i < launch->targets->len; i++)
        add_to_filter(filter, &launch_target(launch, i)->test, launch->setup->is_lifted);
    launch_add(launch, "--gtest_filter=%s", text_or(filter->str, "-*"));
    if (launch->setup->is_lifted)
        launch_add(launch, "--gtest_also_run_disabled_tests");
    launch_add(launch, "--gtest_color=no");
    /* Only the last repeat reaches the report, so a failure in an earlier one would be lost. */
    launch_add(launch, "--gtest_repeat=1");
    /* googletest would add an ending to a file name that has none. */
    g_free(launch->report);
    launch->report = scratch_path(launch->scratch, "report.xml");
    launch_add(launch, "--gtest_output=xml:%s", launch->report);
    return true;
}

static void parse_list(const char *text, TestFound found, void *data)
{
    g_auto(GStrv) lines = text_lines(text);
    g_autoptr(GString) id = g_string_new(NULL);
    const char *suite = NULL;
    for (char **line = lines; *line; line++) {
        char *comment = strstr(*line, "  # ");
        if (comment)
            *comment = '\0';
        if (**line != ' ' && g_str_has_suffix(*line, ".")) {
            (*line)[strlen(*line) - 1] = '\0';
            suite = *line;
        } else if (suite && g_str_has_prefix(*line, "  ")) {
            test_format_id(id, suite, *line + 2);
            found(data, &(Test){.id = id->str, .suite = suite, .name = *line + 2});
        }
    }
}

/* A wrapper may add a filter of its own, and asking again costs little. */
static bool may_select_part(const VerifySettings *settings G_GNUC_UNUSED)
{
    return true;
}

static bool step_is(const char *line, const Test *test)
{
    g_autoptr(GPtrArray) names = possible_names(test);
    return g_ptr_array_find_with_equal_func(names, strstr(line, RUN_LINE) + strlen(RUN_LINE), g_str_equal,
                                            NULL);
}

const Runner runner_gtest = {
    .prepare = prepare,
    .parse_list = parse_list,
    .may_select_part = may_select_part,
    .renames_tests = true,
    .can_list_widely = true,
    .neighbourhood_of = runner_suite_of,
    .step_is = step_is,
    .can_run_no_test = true,
    .banner = "[==========]",
    .step = RUN_LINE,
    .names_in_arguments = true,
};
