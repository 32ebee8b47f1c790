#include "ops/sweep/sweep_project.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "import/import.h"
#include "ops/starter/command_kind.h"

static bool is_starter(void *data, const char *path)
{
    g_autofree char *real_path = path_resolve(path);
    return g_str_equal(real_path, ((SweepProject *)data)->starter_path);
}

static char *read_starter(void *data, const char *path G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return g_strdup(((SweepProject *)data)->starter->text);
}

static bool looks_like_list(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    return import_recognise(path).format ||
           g_regex_match_simple("^.[^.]*$|\\.(txt|li?st|csv|skips?|xfails?)$", name, G_REGEX_RAW, 0);
}

static bool make_starter(SweepProject *sweep, const char *const *paths, GError **error)
{
    g_autofree char *root = journal_find_top(".");
    g_autoptr(GPtrArray) named_lists = g_ptr_array_new_with_free_func(g_free);
    guint path_count = g_strv_length((char **)paths);
    for (; *paths; paths++) {
        if (!g_file_test(*paths, G_FILE_TEST_EXISTS))
            return fail(error, "there is no file or folder '%s'", *paths);
        g_autofree char *absolute = g_canonicalize_filename(*paths, NULL);
        char *relative = looks_like_list(*paths) ? path_under(root, absolute) : NULL;
        if (relative)
            g_ptr_array_add(named_lists, relative);
        else if (looks_like_list(*paths))
            g_ptr_array_add(named_lists, g_steal_pointer(&absolute));
    }
    StarterOptions options = {
        .named_lists = named_lists,
        .leaves_out_marks = path_count > 0 && named_lists->len == path_count,
    };
    sweep->starter = starter_new(root, options);
    g_autofree char *path = g_build_filename(root, REGISTRY_NAME, NULL);
    sweep->starter_path = path_resolve(path);
    return sweep->starter->lists->len || sweep->starter->marked_files->len ||
           fail(error,
                "there is no " REGISTRY_NAME
                ", no mark in a test, and no skip list with a known name; name a file that has "
                "one test a line, as in `unskip sweep skips.txt`, or start a registry with `unskip init`");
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
        if (!make_starter(sweep, options->paths, error))
            return NULL;
        project_options.registry_path = sweep->starter_path;
        project_options.origin =
            (Origin){.governs = is_starter, .has = is_starter, .read = read_starter, .data = sweep};
    }
    sweep->project = project_open(&project_options, error);
    return sweep->project && settle_runner(sweep, options, error) ? g_steal_pointer(&sweep) : NULL;
}

void sweep_project_free(SweepProject *project)
{
    g_clear_pointer(&project->project, project_free);
    g_clear_pointer(&project->starter, starter_free);
    g_free(project->starter_path);
    g_free(project);
}
