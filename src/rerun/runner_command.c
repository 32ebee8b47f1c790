/* Any harness: its command says where the tests and the report go. */
#include "base/text.h"
#include "rerun/runner.h"

#define TESTS_WORD "{tests}"

static const char *address_of(const Test *test)
{
    return text_or(test->address, test->id);
}

static const char *refusal(const VerifySettings *settings, const Test *test)
{
    guint tests_at, separator_at;
    GPtrArray *words = settings->command;
    if (!g_ptr_array_find_with_equal_func(words, TESTS_WORD, g_str_equal, &tests_at))
        return runner_refuse_line_breaks(settings, test);
    bool is_guarded =
        g_ptr_array_find_with_equal_func(words, "--", g_str_equal, &separator_at) && separator_at < tests_at;
    if (*address_of(test) == '-' && !is_guarded)
        return "its name would be taken for an option; use {tests_file}, or put -- before {tests}";
    return runner_refuse_line_breaks(settings, test);
}

static bool prepare(Launch *launch, GError **error)
{
    const GPtrArray *command = launch->setup->settings->command;
    g_autofree char *tests = launch_write_tests(launch, address_of, error);
    if (!tests)
        return false;
    g_ptr_array_set_size(launch->plan.words, 0);
    launch->plan.stdout_path = launch->report;
    for (guint i = 0; i < command->len; i++) {
        g_autofree char *given = runner_setup_fill_in(launch->setup, command->pdata[i]);
        g_autoptr(GString) word = g_string_new(given);
        if (g_str_equal(word->str, TESTS_WORD)) {
            for (guint t = 0; t < launch->targets->len; t++)
                launch_add(launch, "%s", address_of(&launch_target(launch, t)->test));
            continue;
        }
        g_string_replace(word, "{tests_file}", tests, 0);
        if (g_string_replace(word, "{report}", launch->report, 0))
            launch->plan.stdout_path = NULL;
        launch_add(launch, "%s", word->str);
    }
    return true;
}

const Runner runner_command = {
    .prepare = prepare,
    .refusal = refusal,
    .neighbourhood_of = runner_suite_of,
    .names_in_arguments = true,
};
