/* pytest, with the plugin written out beside the report so that nothing has to be installed. It also runs the
 * tests of a unittest script; see pytest/unskip_unittest.py. */
#include "base/text.h"
#include "rerun/runner.h"

static bool add_plugins(Launch *launch, GError **error)
{
    static const char *const plugins[] = {"unskip_rewriting", "pytest_unskip", "unskip_exit_status",
                                          "unskip_garbage",   "unskip_marks",  "unskip_listing"};
    const char *others = g_environ_getenv(launch->plan.environment, "PYTHONPATH");
    g_autofree char *path = g_strjoin(":", launch->scratch->path, text_or(others, NULL), NULL);
    launch_set_variable(launch, "PYTHONPATH", path);
    for (size_t i = 0; i < G_N_ELEMENTS(plugins); i++) {
        launch_add(launch, "-p");
        launch_add(launch, "%s", plugins[i]);
    }
    return scratch_unpack(launch->scratch, "src/adapters/", error) &&
           scratch_unpack(launch->scratch, "src/rerun/pytest/", error);
}

static void add_settings(Launch *launch)
{
    const RunnerSetup *setup = launch->setup;
    launch_add(launch, "--continue-on-collection-errors");
    launch_add(launch, "--maxfail=0");
    launch_add(launch, "--unskip-program=%s", setup->program);
    launch_add(launch, "--unskip-registry=%s", setup->registry);
    launch_add_db(launch, "--unskip-db");
    if (setup->is_lifted)
        launch_add(launch, setup->lift_skipif ? "--unskip-lift-skipif" : "--unskip-lift");
    launch_set_variable(launch, HARNESS_READS_LISTS_VARIABLE, setup->is_lifted ? NULL : "1");
    bool keeps_marks = setup->lifts_marks_by_patch && !setup->lift_skipif;
    launch_set_variable(launch, "UNSKIP_KEEP_MARKS", keeps_marks ? "1" : NULL);
    launch_set_variable(launch, HARNESS_READS_PLAIN_LISTS_VARIABLE,
                        setup->reads_plain_lists && !setup->is_lifted ? "1" : NULL);
    for (char **tag = setup->tags; *tag; tag++)
        launch_add(launch, "--unskip-tag=%s", *tag);
    g_autofree char *stop_file = scratch_path(launch->scratch, STOP_FILE_NAME);
    launch_set_variable(launch, "UNSKIP_STOP", stop_file);
}

static bool prepare(Launch *launch, GError **error)
{
    const RunnerSetup *setup = launch->setup;
    if (!add_plugins(launch, error))
        return false;
    add_settings(launch);
    if (!launch->targets) {
        launch->list = scratch_path(launch->scratch, "list");
        launch_set_variable(launch, "UNSKIP_LIST", launch->list);
        launch_set_variable(launch, "UNSKIP_LIST_WIDELY", setup->list_scope == LIST_WIDELY ? "1" : NULL);
    }
    if (!launch->targets && !setup->waits_after_listing) {
        launch_add(launch, "--collect-only");
        return true;
    }
    g_autofree char *tests = scratch_path(launch->scratch, TESTS_FILE_NAME);
    launch_add(launch, "--unskip-results=%s", launch->report);
    launch_add(launch, "--unskip-tests=%s", tests);
    g_autofree char *written = launch->targets ? launch_write_tests(launch, runner_test_id, error) : NULL;
    return written || !launch->targets;
}

/* The script has arguments of its own, so pytest's go in a file. */
static bool prepare_unittest(Launch *launch, GError **error)
{
    GPtrArray *words = launch->plan.words;
    guint own_count = words->len;
    launch_add(launch, "--override-ini=addopts=");
    launch_add(launch, "--noconftest");
    launch_add(launch, "-pno:cacheprovider");
    /* As unittest prints them. pytest's own tracebacks parse each frame's file, for every failure. */
    launch_add(launch, "--tb=native");
    if (!prepare(launch, error))
        return false;
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (guint i = own_count; i < words->len; i++)
        g_string_append_len(arguments, words->pdata[i], (gssize)strlen(words->pdata[i]) + 1);
    g_ptr_array_set_size(words, (int)own_count);
    g_autofree char *path = scratch_path(launch->scratch, "arguments");
    launch_set_variable(launch, "UNSKIP_PYTEST_ARGUMENTS", path);
    return g_file_set_contents(path, arguments->str, (gssize)arguments->len, error);
}

static char *file_of(const Test *test)
{
    const char *node_id = text_or(test->address, "");
    const char *end = strstr(node_id, "::");
    return end ? g_strndup(node_id, (size_t)(end - node_id)) : g_strdup(test->suite);
}

#define PYTEST_FIELDS                                                                                        \
    .has_plugin = true, .can_list_widely = true, .neighbourhood_of = file_of,                                \
    .refusal = runner_refuse_line_breaks, .can_run_no_test = true, .banner = OWN_LINES_START,                \
    .step = OWN_LINES_START, .steps_in_report = true

const Runner runner_pytest = {
    .prepare = prepare,
    .exit_advice = "for a coverage threshold, add --no-cov",
    PYTEST_FIELDS,
};

const Runner runner_unittest = {.prepare = prepare_unittest, PYTEST_FIELDS};
