#include "model/match/verify_settings.h"

enum { DEFAULT_TIMEOUT_SECONDS = 300 };

const char *const runner_names[] = {"pytest",    "gtest",   "lit",      "ctest",
                                    "reference", "command", "unittest", NULL};

VerifySettings verify_settings_new(void)
{
    return (VerifySettings){
        .command = g_ptr_array_new_with_free_func(g_free),
        .build = g_ptr_array_new_with_free_func(g_free),
        .environment = g_ptr_array_new_with_free_func(g_free),
        .timeout = DEFAULT_TIMEOUT_SECONDS,
        .subject.command = g_ptr_array_new_with_free_func(g_free),
        .reference.command = g_ptr_array_new_with_free_func(g_free),
        .tolerances = g_array_new(FALSE, FALSE, sizeof(DtypeTolerance)),
    };
}

void verify_settings_clear(VerifySettings *settings)
{
    g_ptr_array_unref(settings->command);
    g_ptr_array_unref(settings->build);
    g_ptr_array_unref(settings->environment);
    g_ptr_array_unref(settings->subject.command);
    g_ptr_array_unref(settings->reference.command);
    g_array_unref(settings->tolerances);
    g_free(settings->cases);
    g_free(settings->python);
    g_free(settings->device);
}

char **verify_settings_environment(const VerifySettings *settings)
{
    char **environment = g_get_environ();
    for (guint i = 0; i < settings->environment->len; i++) {
        g_auto(GStrv) pair = g_strsplit(settings->environment->pdata[i], "=", 2);
        environment = g_environ_setenv(environment, pair[0], pair[1], TRUE);
    }
    return environment;
}
