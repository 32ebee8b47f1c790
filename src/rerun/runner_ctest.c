/* ctest. A test file of our own includes the project's, and then changes the properties of the chosen tests.
 */
#include "base/text.h"
#include "rerun/runner.h"

#define TEST_DIR_FLAG "--test-dir"
#define LABEL "unskip-batch"

/* CMake expands nothing in a bracket argument. */
static void append_argument(GString *script, const char *text)
{
    g_autoptr(GString) fence = g_string_new("=");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '=');
    g_string_append_printf(script, "[%s[%s]%s]", fence->str, text, fence->str);
}

/* Takes the flag out of the command. */
static char *take_build_folder(Launch *launch)
{
    GPtrArray *words = launch->plan.words;
    g_autofree char *base = g_canonicalize_filename(launch->plan.folder, NULL);
    guint at;
    if (!g_ptr_array_find_with_equal_func(words, TEST_DIR_FLAG, g_str_equal, &at) || at + 1 == words->len)
        return g_steal_pointer(&base);
    char *folder = g_canonicalize_filename(words->pdata[at + 1], base);
    g_ptr_array_remove_range(words, at, 2);
    return folder;
}

static bool prepare(Launch *launch, GError **error)
{
    if (!launch->targets) {
        launch_add(launch, "--show-only=json-v1");
        launch->plan.stdout_path = launch->report;
        return true;
    }
    g_autofree char *build = take_build_folder(launch);
    g_autofree char *test_file = g_build_filename(build, "CTestTestfile.cmake", NULL);
    if (!g_file_test(test_file, G_FILE_TEST_EXISTS))
        return fail_at(error, build, 0,
                       "it has no CTestTestfile.cmake; name the build folder with " TEST_DIR_FLAG " DIR");
    g_autoptr(GString) script = g_string_new("subdirs(");
    append_argument(script, build);
    g_string_append(script, ")\n");
    for (guint i = 0; i < launch->targets->len; i++) {
        const Target *target = launch_target(launch, i);
        g_string_append(script, "set_tests_properties(");
        append_argument(script, target->test.name);
        g_string_append(script, " PROPERTIES LABELS " LABEL " DISABLED FALSE");
        /* Without an xfail entry, WILL_FAIL may be the point of the test, and not a mask. */
        if (target->under_xfail)
            g_string_append(script, " WILL_FAIL FALSE");
        g_string_append(script, ")\n");
    }
    const char *flags[] = {TEST_DIR_FLAG,   launch->scratch->path, "-L",
                           ("^" LABEL "$"), "--output-junit",      launch->report};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        launch_add(launch, "%s", flags[i]);
    return scratch_write(launch->scratch, "CTestTestfile.cmake", script->str, error);
}

static void parse_list(const char *text, TestFound found, void *data)
{
    g_autoptr(Json) listing = json_tokener_parse(text);
    g_autoptr(GString) id = g_string_new(NULL);
    Json *tests = json_member(listing, "tests");
    for (size_t i = 0; i < json_length(tests); i++) {
        const char *name = text_or(json_member_text(json_at(tests, i), "name"), "?");
        test_format_id(id, name, name);
        found(data, &(Test){.id = id->str, .suite = name, .name = name});
    }
}

/* The line is such as "    Start 3: name". */
static bool step_is(const char *line, const Test *test)
{
    const char *colon = strstr(line, ": ");
    return colon && g_str_equal(colon + strlen(": "), test->name);
}

const Runner runner_ctest = {
    .prepare = prepare,
    .parse_list = parse_list,
    .refusal = runner_refuse_line_breaks,
    .step_is = step_is,
    .banner = "Test project ",
    .step = " Start ",
};
