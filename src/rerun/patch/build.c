#include "rerun/patch/build.h"

#include "base/stand_ins.h"
#include "base/text.h"
#include "rerun/job.h"

enum { BUILD_OUTPUT_KEPT = 16 * 1024 };

static bool await_build(const RunnerSetup *setup, Child *child, GString *output)
{
    while (!runner_setup_must_stop(setup)) {
        runner_setup_show(setup, &(TestProgress){.stage = STAGE_BUILDING});
        child_await_any(&child, 1);
        bool has_ended = child_has_ended(child);
        while (child_read(child, output) && !runner_setup_must_stop(setup))
            text_keep_end(output, BUILD_OUTPUT_KEPT);
        if (has_ended)
            return !children_stop_signal();
    }
    return false;
}

bool build_run(const RunnerSetup *setup, GPtrArray *notes, bool *is_built, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < setup->settings->build->len; i++)
        g_ptr_array_add(words, runner_setup_fill_in(setup, setup->settings->build->pdata[i]));
    g_auto(GStrv) environment = verify_settings_environment(setup->settings);
    if (setup->stand_ins)
        environment = g_environ_setenv(environment, STAND_INS_VARIABLE, setup->stand_ins, TRUE);
    ChildPlan plan = {.words = words, .environment = environment, .folder = setup->build_folder};
    Child child;
    g_autoptr(GString) output = g_string_new(NULL);
    *is_built = false;
    bool has_started = child_start(&plan, &child, error);
    bool has_ended = has_started && await_build(setup, &child, output);
    g_autofree char *end = has_ended && child.status != 0 ? child_describe_end(&child) : NULL;
    child_clear(&child);
    if (!end) {
        *is_built = has_ended;
        return has_started;
    }
    g_autofree char *text = g_utf8_make_valid(output->str, (gssize)output->len);
    output_quote_end(text, notes);
    g_autofree char *command = text_shell_command(words);
    error_set(error, "the build `%s` ended with %s", command, end);
    error_mark_failed_start(error);
    return false;
}
