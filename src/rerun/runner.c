#include "rerun/runner.h"

#include "base/stand_ins.h"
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

char *runner_setup_fill_in(const RunnerSetup *setup, const char *word)
{
    GString *filled = g_string_new(word);
    for (char **tag = setup->tags; tag && *tag; tag++)
        if (g_str_has_prefix(*tag, "config="))
            g_string_replace(filled, "{config}", *tag + strlen("config="), 0);
    return g_string_free(filled, FALSE);
}

bool runner_setup_must_stop(const RunnerSetup *setup)
{
    return children_stop_signal() || (setup->deadline && g_get_monotonic_time() >= setup->deadline);
}

void runner_setup_show(const RunnerSetup *setup, const TestProgress *progress)
{
    if (setup->show_progress)
        setup->show_progress(progress);
}

Target *target_new(const Test *test)
{
    Target *target = g_new0(Target, 1);
    target->test.id = g_strdup(test->id);
    target->test.suite = g_strdup(test->suite);
    target->test.name = g_strdup(test->name);
    target->test.address = g_strdup(test->address);
    return target;
}

static void target_free(void *data)
{
    Test *test = &((Target *)data)->test;
    g_free((char *)test->id);
    g_free((char *)test->suite);
    g_free((char *)test->name);
    g_free((char *)test->address);
    g_free(data);
}

GPtrArray *targets_new(void)
{
    return g_ptr_array_new_with_free_func(target_free);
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
        g_ptr_array_add(launch->plan.words, runner_setup_fill_in(setup, setup->settings->command->pdata[i]));
    launch->prepared_at = g_get_real_time();
    drop_gtest_variables(launch);
    launch_set_variable(launch, "UNSKIP_LIFT", setup->is_lifted ? "1" : NULL);
    launch_set_variable(launch, STAND_INS_VARIABLE, setup->stand_ins);
    /* A .pyc file of the patched text could pass for one of the real text. */
    if (setup->has_python_in_place)
        launch_set_variable(launch, "PYTHONDONTWRITEBYTECODE", "1");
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
    g_free(launch->list);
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
    /* A runner may be waiting for the file, and must not see a part of it. */
    g_autofree char *path = scratch_path(launch->scratch, TESTS_FILE_NAME);
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    if (!g_file_set_contents_full(path, lines->str, -1, flags, 0600, error))
        return NULL;
    return g_steal_pointer(&path);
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

char *runner_suite_of(const Test *test)
{
    return g_strdup(test->suite);
}

void runner_parse_name(const char *written, TestFound found, void *data)
{
    g_auto(TestName) name = test_name_parse(written);
    g_autofree char *id = test_id_parse(written);
    Test test = {.id = id, .suite = name.suite, .name = name.name};
    if (!g_str_equal(id, written))
        test.address = written;
    found(data, &test);
}

void runner_parse_names(const char *text, TestFound found, void *data)
{
    g_auto(GStrv) lines = text_lines(text);
    for (char **line = lines; *line; line++)
        if (**line)
            runner_parse_name(*line, found, data);
}
