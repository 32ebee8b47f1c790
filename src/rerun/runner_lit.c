/* LLVM's lit. It runs an XFAIL test anyway, and its JSON report tells XPASS from XFAIL. */
#include "base/text.h"
#include "rerun/runner.h"

static bool prepare(Launch *launch, GError **error G_GNUC_UNUSED)
{
    static const char *const filters[] = {"LIT_FILTER", "LIT_FILTER_OUT", "LIT_NUM_SHARDS", "LIT_RUN_SHARD"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        launch_set_variable(launch, filters[i], NULL);
    launch_add(launch, "--param=unskip_lift=1");
    if (!launch->targets) {
        launch_add(launch, "--show-tests");
        launch->plan.stdout_path = launch->report;
        return true;
    }
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; i < launch->targets->len; i++) {
        /* JUnit garbles the folder, so without an address every file of that name runs. */
        const Test *test = &launch_target(launch, i)->test;
        g_autofree char *escaped = g_regex_escape_string(text_or(test->address, test->name), -1);
        const char *anchor = test->address ? "^" : "[ /]";
        if (i > 0)
            g_string_append_c(filter, '|');
        g_string_append_printf(filter, "%s%s$", anchor, escaped);
    }
    launch_add(launch, "--filter=%s", filter->str);
    launch_add(launch, "--allow-empty-runs");
    launch_add(launch, "--output=%s", launch->report);
    return true;
}

static void parse_list(const char *text, TestFound found, void *data)
{
    g_auto(GStrv) lines = text_lines(text);
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "  ") && strstr(*line, " :: "))
            runner_parse_names(*line + 2, found, data);
}

const Runner runner_lit = {
    .prepare = prepare,
    .parse_list = parse_list,
    .banner = "-- Testing: ",
    .step = " :: ",
    .names_in_arguments = true,
};
