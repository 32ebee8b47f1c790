#include "ops/sweep/sweep_project.h"

#include "base/journaled_files.h"
#include "ops/starter/command_kind.h"
#include "ops/starter/named_list.h"

static bool make_starter(SweepProject *sweep, const SweepProjectOptions *options, GError **error)
{
    g_autofree char *root = journal_find_top(".");
    g_autoptr(GPtrArray) named_lists = found_lists_new();
    bool may_mean_marks = !*options->paths;
    for (const char *const *path = options->paths; *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_EXISTS))
            return fail(error, "there is no file or folder '%s'", *path);
        FoundList *list = named_list_if_plain(root, *path);
        may_mean_marks |= !list || named_list_is_source(list);
        if (list)
            g_ptr_array_add(named_lists, list);
    }
    g_autofree char *path = g_build_filename(root, REGISTRY_NAME, NULL);
    sweep->starter =
        starter_new(path, (StarterOptions){.named_lists = named_lists, .leaves_out_marks = !may_mean_marks});
    starter_note_left_out(sweep->starter, options->project.notes);
    return sweep->starter->lists->len || sweep->starter->marked_files->len ||
           fail(error,
                "there is no " REGISTRY_NAME
                ", no mark in a test, and no skip list with a known name; name your list, as in `unskip "
                "sweep skips.txt`, or start a registry with `unskip init FILE`");
}

static void replace_words(GPtrArray *words, const char *const *given)
{
    g_ptr_array_set_size(words, 0);
    for (; *given; given++)
        g_ptr_array_add(words, g_strdup(*given));
}

static bool use_command(VerifySettings *settings, const char *const *command, GError **error)
{
    g_autofree char *program = g_find_program_in_path(command[0]);
    if (!program && strpbrk(command[0], "= "))
        return fail(error,
                    "there is no program '%s', and no shell runs the command; give its words one by one, and "
                    "set variables with `env NAME=VALUE`",
                    command[0]);
    RunnerKind kind = command_kind_of(command);
    if (!kind && settings->runner != RUNNER_REFERENCE)
        kind = settings->runner;
    if (!kind)
        return fail(
            error,
            "cannot tell which test runner '%s' is: it is not pytest, a unittest script, a googletest "
            "program, ctest or lit; for any other, put {tests_file} and {report} in the command, or "
            "name the runner under `verify:` in " REGISTRY_NAME,
            command[0]);
    settings->runner = kind;
    replace_words(settings->command, command);
    return true;
}

static bool use_build(VerifySettings *settings, const char *build, GError **error)
{
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) fault = NULL;
    if (!g_shell_parse_argv(build, NULL, &words, &fault))
        return fail(error, "bad --build '%s': %s", build, fault->message);
    replace_words(settings->build, (const char *const *)words);
    return true;
}

static bool settle_runner(SweepProject *sweep, const SweepProjectOptions *options, GError **error)
{
    VerifySettings *settings = &sweep->project->registry->verify;
    sweep->has_own_command = options->command && *options->command;
    if (options->build && !use_build(settings, options->build, error))
        return false;
    if (sweep->has_own_command)
        return use_command(settings, options->command, error);
    const char *obstacle = sweep->starter ? sweep->starter->runner.obstacle : NULL;
    return settings->runner ||
           fail(error, "say how to run the tests, as in `unskip sweep -- python3 -m pytest tests`%s%s",
                obstacle ? ": " : "", obstacle ? obstacle : "");
}

SweepProject *sweep_project_open(const SweepProjectOptions *options, GError **error)
{
    g_autoptr(SweepProject) sweep = g_new0(SweepProject, 1);
    ProjectOptions project_options = options->project;
    g_autofree char *registry = project_find_registry(project_options.registry_path, NULL);
    if (!registry) {
        if (!make_starter(sweep, options, error))
            return NULL;
        project_options.registry_path = sweep->starter->real_path;
        project_options.origin = starter_origin(sweep->starter);
    }
    sweep->project = project_open(&project_options, error);
    return sweep->project && settle_runner(sweep, options, error) ? g_steal_pointer(&sweep) : NULL;
}

void sweep_project_free(SweepProject *project)
{
    g_clear_pointer(&project->project, project_free);
    g_clear_pointer(&project->starter, starter_free);
    g_free(project);
}
