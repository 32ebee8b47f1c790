#include "rerun/sharded_program.h"

#include "base/file.h"
#include "rerun/job.h"

typedef struct {
    const ShardedProgram *program;
    TestFound found;
    void *data;
} Renaming;

static void rename_test(void *data, const Test *test)
{
    const Renaming *renaming = data;
    g_autofree char *name = g_strjoin("/", renaming->program->lit_name, test->suite, test->name, NULL);
    runner_parse_names(name, renaming->found, renaming->data);
}

bool sharded_program_list(const ShardedProgram *program, const RunnerSetup *lit, TestFound found, void *data,
                          GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_ptr_array_add(command, program->path);
    VerifySettings settings = *lit->settings;
    settings.runner = RUNNER_GTEST;
    settings.command = command;
    RunnerSetup setup = *lit;
    setup.settings = &settings;
    setup.list_scope = LIST_RUNNABLE;
    g_autoptr(Job) job = job_await(job_start(&setup, NULL, error));
    if (!job)
        return false;
    g_autofree char *end = job_describe_end(job);
    if (!job_exited_well(job))
        return fail(error, "'%s' did not list its tests: it %s", program->path, end);
    g_autofree char *text = file_read_text(job->launch->report, error);
    if (!text)
        return false;
    runner_gtest.parse_list(text, rename_test, &(Renaming){program, found, data});
    return true;
}
