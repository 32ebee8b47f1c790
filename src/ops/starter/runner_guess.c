#include "ops/starter/runner_guess.h"

#include "base/file.h"
#include "base/text.h"
#include "ops/starter/backend_script.h"

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_program(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_IS_EXECUTABLE);
}

/* The first Python on the PATH is the active one. Outside an environment, `python` may be Python 2. */
static const char *python_name(void)
{
    g_auto(GStrv) folders = g_strsplit(text_or(g_getenv("PATH"), ""), ":", -1);
    for (char **folder = folders; *folder; folder++) {
        bool has_python = has_program(*folder, "python");
        if (has_python && (has_file(*folder, "../pyvenv.cfg") || has_file(*folder, "../conda-meta")))
            return "python";
        if (has_program(*folder, "python3"))
            return "python3";
        if (has_python)
            return "python";
    }
    return "python3";
}

static void add_word(RunnerGuess *guess, const char *word)
{
    g_ptr_array_add(guess->command, g_strdup(word));
}

static void use_pytest(RunnerGuess *guess)
{
    if (guess->kind == RUNNER_PYTEST)
        return;
    guess->kind = RUNNER_PYTEST;
    add_word(guess, python_name());
    add_word(guess, "-m");
    add_word(guess, "pytest");
}

static void add_pytest_path(RunnerGuess *guess, const char *path)
{
    use_pytest(guess);
    /* pytest would take these for an option, or for a file of options. */
    if (*path == '-' || *path == '@')
        g_ptr_array_add(guess->command, g_strconcat("./", path, NULL));
    else
        add_word(guess, path);
}

/* `name` is relative to the list's folder. Gives the path from the root, or NULL if there is no such file. */
static char *find_beside(const char *root, const char *list, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(list);
    g_autofree char *joined = g_build_filename(folder, name, NULL);
    g_autofree char *absolute = g_canonicalize_filename(joined, "/");
    return has_file(root, absolute) ? g_strdup(absolute + 1) : NULL;
}

/* Lends the paths. */
static GPtrArray *paths_of_format(const GPtrArray *lists, const char *format)
{
    GPtrArray *paths = g_ptr_array_new();
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (g_str_equal(list->format, format))
            g_ptr_array_add(paths, list->path);
    }
    return paths;
}

static void guess_from_python_lists(const char *root, const GPtrArray *lists, RunnerGuess *guess)
{
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        g_autofree char *harness = NULL;
        if (g_str_equal(list->format, "onnxscript"))
            harness = find_beside(root, list->path, "ops_test.py");
        else if (g_str_equal(list->format, "pytorch-onnx"))
            harness = g_strdup(list->path);
        if (harness)
            add_pytest_path(guess, harness);
    }
}

/* It is in a repository of its own, which has one list too. IREE's CI checks it out at the top. */
static char *find_iree_suite(const char *root, const char *list)
{
    g_autofree char *above = find_beside(root, list, "../conftest.py");
    g_autofree char *folder = g_path_get_dirname(list);
    g_autofree char *folder_name = g_path_get_basename(folder);
    if (above && g_str_equal(folder_name, "configs"))
        return g_path_get_dirname(above);
    if (has_file(root, "iree-test-suites/onnx_ops/conftest.py"))
        return g_strdup("iree-test-suites/onnx_ops");
    if (has_file(root, "../iree-test-suites/onnx_ops/conftest.py"))
        return g_strdup("../iree-test-suites/onnx_ops");
    return NULL;
}

static char *iree_config_of(const char *list)
{
    g_autofree char *name = g_path_get_basename(list);
    return g_strndup(name, strlen(name) - strlen(".json"));
}

static bool are_in_folder(const GPtrArray *paths, const char *folder)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *own = g_path_get_dirname(paths->pdata[i]);
        if (!g_str_equal(own, folder))
            return false;
    }
    return true;
}

/* Each list is a config, and a run has to read the one that it is tagged with. */
static void guess_from_iree_lists(const char *root, const GPtrArray *all_lists, RunnerGuess *guess)
{
    g_autoptr(GPtrArray) lists = paths_of_format(all_lists, "iree");
    if (!lists->len)
        return;
    g_autofree char *suite = find_iree_suite(root, lists->pdata[0]);
    g_autofree char *folder = g_path_get_dirname(lists->pdata[0]);
    if (!suite) {
        guess->obstacle = g_strdup("the tests of IREE's lists are in iree-test-suites, which is not cloned "
                                   "in or beside this folder");
        return;
    }
    if (!are_in_folder(lists, folder)) {
        guess->obstacle =
            g_strdup("IREE's lists are in several folders, and one command cannot name them all");
        return;
    }
    add_pytest_path(guess, suite);
    g_ptr_array_add(guess->command, g_strdup_printf("--config-files=%s/{config}.json", folder));
    for (guint i = 0; i < lists->len; i++)
        g_ptr_array_add(guess->configs, iree_config_of(lists->pdata[i]));
}

static char *find_harness(const char *root, const GPtrArray *lists, const char *format, const char *name)
{
    g_autoptr(GPtrArray) paths = paths_of_format(lists, format);
    for (guint i = 0; i < paths->len; i++) {
        char *harness = find_beside(root, paths->pdata[i], name);
        if (harness)
            return harness;
    }
    return NULL;
}

static void use_script(RunnerGuess *guess, const char *script)
{
    guess->kind = RUNNER_UNITTEST;
    add_word(guess, python_name());
    g_ptr_array_add(guess->command, g_strconcat(*script == '-' ? "./" : "", script, NULL));
}

/* pytest would run other tests of such a project, and none of those that its list masks. */
static void guess_from_scripts(const char *root, const GPtrArray *lists, RunnerGuess *guess)
{
    g_autofree char *script =
        find_harness(root, lists, "onnxruntime", "../python/onnx_backend_test_series.py");
    g_autofree char *own_runner = find_harness(root, lists, "torch-mlir", "main.py");
    if (script) {
        use_script(guess, script);
    } else if (own_runner) {
        guess->obstacle = g_strdup_printf("%s makes its tests only when it runs as a script, so pytest finds "
                                          "none in it",
                                          own_runner);
    }
}

/* These lists stand among their tests. One command can run several such files only through pytest. */
static void guess_from_backend_tests(const char *root, const GPtrArray *lists, RunnerGuess *guess)
{
    const char *script = NULL;
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (!found_list_is_onnx_backend(list))
            continue;
        if (!backend_tests_need_script(root, list->path))
            add_pytest_path(guess, list->path);
        else if (!script)
            script = list->path;
    }
    if (script && !guess->kind)
        use_script(guess, script);
}

static bool has_pytest_marks(const CheckoutScan *scan)
{
    for (guint i = 0; i < scan->marked_files->len; i++)
        if (g_str_equal(g_array_index(scan->marked_files, MarkedFiles, i).format, "pytest"))
            return true;
    return false;
}

/* Whether pytest, if it is given no path, finds the tests of each ONNX backend. */
static bool collects_backend_tests(const char *root, const GPtrArray *lists)
{
    for (guint i = 0; i < lists->len; i++) {
        const FoundList *list = lists->pdata[i];
        if (found_list_is_onnx_backend(list) &&
            (!checkout_is_pytest_file(list->path) || backend_tests_need_script(root, list->path)))
            return false;
    }
    return true;
}

static bool has_section(const char *root, const char *name, const char *heading)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? file_read_text(path, NULL) : NULL;
    g_auto(GStrv) lines = text_lines(text_or(text, ""));
    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(g_strchug(*line), heading))
            return true;
    return false;
}

static bool has_pytest_settings(const char *root)
{
    static const char *const files[] = {"pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml",
                                        "conftest.py"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (has_file(root, files[i]))
            return true;
    return has_section(root, "pyproject.toml", "[tool.pytest") ||
           has_section(root, "setup.cfg", "[tool:pytest]") || has_section(root, "tox.ini", "[pytest]");
}

static void use_ctest(RunnerGuess *guess, const char *build_folder)
{
    guess->kind = RUNNER_CTEST;
    add_word(guess, "ctest");
    add_word(guess, "--test-dir");
    add_word(guess, build_folder);
}

RunnerGuess runner_guess(const char *root, const CheckoutScan *scan, const GPtrArray *named_lists)
{
    RunnerGuess guess = {
        .command = g_ptr_array_new_with_free_func(g_free),
        .configs = g_ptr_array_new_with_free_func(g_free),
    };
    guess_from_backend_tests(root, named_lists, &guess);
    if (guess.kind)
        return guess;
    guess_from_python_lists(root, scan->lists, &guess);
    if (!guess.kind)
        guess_from_iree_lists(root, scan->lists, &guess);
    if (!guess.kind && !guess.obstacle)
        guess_from_scripts(root, scan->lists, &guess);
    if (guess.kind || guess.obstacle)
        return guess;
    /* The marks in other files need the whole suite. */
    if (!has_pytest_marks(scan) || !collects_backend_tests(root, scan->lists))
        guess_from_backend_tests(root, scan->lists, &guess);
    if (guess.kind)
        return guess;
    bool has_settings = has_pytest_settings(root);
    if (scan->ctest_folders->len && !has_settings)
        use_ctest(&guess, scan->ctest_folders->pdata[0]);
    else if (has_settings || scan->has_pytest_files)
        use_pytest(&guess);
    return guess;
}

void runner_guess_clear(RunnerGuess *guess)
{
    g_clear_pointer(&guess->command, g_ptr_array_unref);
    g_clear_pointer(&guess->configs, g_ptr_array_unref);
    g_clear_pointer(&guess->obstacle, g_free);
}
