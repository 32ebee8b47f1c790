#include "rerun/runner.h"

#include "base/text.h"

/* Under any runner, these can make a googletest program pass by running nothing, or hide its failure. */
static void drop_gtest_variables(Launch *launch)
{
    static const char *const names[] = {"GTEST_FILTER",
                                        "GTEST_TOTAL_SHARDS",
                                        "GTEST_SHARD_INDEX",
                                        "GTEST_REPEAT",
                                        "GTEST_FAIL_FAST",
                                        "TESTBRIDGE_TEST_ONLY",
                                        "TESTBRIDGE_TEST_RUNNER_FAIL_FAST"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        launch_set_variable(launch, names[i], NULL);
}

char *runner_setup_word(const RunnerSetup *setup, guint index)
{
    GString *word = g_string_new(setup->settings->command->pdata[index]);
    for (char **tag = setup->tags; tag && *tag; tag++)
        if (g_str_has_prefix(*tag, "config="))
            g_string_replace(word, "{config}", *tag + strlen("config="), 0);
    return g_string_free(word, FALSE);
}

Launch *launch_new(const RunnerSetup *setup, const GPtrArray *targets, GError **error)
{
    Scratch *scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    Launch *launch = g_new0(Launch, 1);
    launch->setup = setup;
    launch->targets = targets;
    launch->scratch = scratch;
    launch->plan.words = g_ptr_array_new_with_free_func(g_free);
    launch->plan.environment = verify_settings_environment(setup->settings);
    launch->plan.folder = setup->folder;
    launch->report = scratch_path(scratch, "report");
    for (guint i = 0; i < setup->settings->command->len; i++)
        g_ptr_array_add(launch->plan.words, runner_setup_word(setup, i));
    launch->prepared_at = g_get_real_time();
    drop_gtest_variables(launch);
    launch_set_variable(launch, "UNSKIP_LIFT", "1");
    /* Output is the sign of life, and Python holds it back from a pipe. */
    launch_set_variable(launch, "PYTHONUNBUFFERED", "1");
    return launch;
}

void launch_free(Launch *launch)
{
    scratch_free(launch->scratch);
    g_ptr_array_unref(launch->plan.words);
    g_strfreev(launch->plan.environment);
    g_free(launch->report);
    g_free(launch);
}

void launch_add(Launch *launch, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(launch->plan.words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void launch_add_db(Launch *launch, const char *flag)
{
    if (!launch->setup->db)
        return;
    /* The command runs in the registry's folder, which may not be this one. */
    g_autofree char *path = g_canonicalize_filename(launch->setup->db, NULL);
    launch_add(launch, "%s=%s", flag, path);
}

void launch_set_variable(Launch *launch, const char *name, const char *value)
{
    char **before = launch->plan.environment;
    if (value)
        launch->plan.environment = g_environ_setenv(before, name, value, TRUE);
    else
        launch->plan.environment = g_environ_unsetenv(before, name);
}

char *launch_write_tests(const Launch *launch, const char *(*name_of)(const Test *test), GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < launch->targets->len; i++)
        g_string_append_printf(lines, "%s\n", name_of(&launch_target(launch, i)->test));
    if (!scratch_write(launch->scratch, "tests", lines->str, error))
        return NULL;
    return scratch_path(launch->scratch, "tests");
}

const char *runner_test_id(const Test *test)
{
    return test->id;
}

const char *runner_refuse_line_breaks(const VerifySettings *settings G_GNUC_UNUSED, const Test *test)
{
    if (strpbrk(test->id, "\r\n") || strpbrk(text_or(test->address, ""), "\r\n"))
        return "its name has a line break";
    return NULL;
}

void runner_parse_names(const char *text, TestFound found, void *data)
{
    g_auto(GStrv) lines = text_lines(text);
    for (char **line = lines; *line; line++) {
        if (!**line)
            continue;
        g_auto(TestName) name = test_name_parse(*line);
        g_autofree char *id = test_id_parse(*line);
        Test test = {.id = id, .suite = name.suite, .name = name.name};
        if (!g_str_equal(id, *line))
            test.address = *line;
        found(data, &test);
    }
}
