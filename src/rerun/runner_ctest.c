/* ctest. It runs the project's tests from a folder of our own, which can change their properties. */
#include "base/text.h"
#include "rerun/ctest_folder.h"

#define TEST_DIR_FLAG "--test-dir"
#define BANNER "Test project "

/* An old ctest ignores "--test-dir=DIR" in silence. */
static void split_test_dir_flag(GPtrArray *words)
{
    for (guint i = 0; i < words->len; i++) {
        char *word = words->pdata[i];
        if (g_str_has_prefix(word, TEST_DIR_FLAG "=")) {
            g_ptr_array_insert(words, (int)i + 1, g_strdup(word + strlen(TEST_DIR_FLAG "=")));
            word[strlen(TEST_DIR_FLAG)] = '\0';
        }
    }
}

/* What follows ctest's "--" is for the tests. A wrapper before it may have a "--" of its own. */
static guint find_end_of_flags(const GPtrArray *words)
{
    bool is_after_ctest = false;
    for (guint i = 0; i < words->len; i++) {
        if (is_after_ctest && g_str_equal(words->pdata[i], "--"))
            return i;
        is_after_ctest |= g_str_has_suffix(words->pdata[i], "ctest");
    }
    return words->len;
}

/* `flags` ends with NULL. */
static void add_flags(Launch *launch, const char *const *flags)
{
    GPtrArray *words = launch->plan.words;
    split_test_dir_flag(words);
    guint at = find_end_of_flags(words);
    for (; *flags; flags++)
        g_ptr_array_insert(words, (int)at++, g_strdup(*flags));
}

/* Only ctest knows where a preset leads. It writes its log even if it is told to be quiet. */
static bool prepare_survey(Launch *launch, GError **error G_GNUC_UNUSED)
{
    add_flags(launch, (const char *const[]){"--show-only=human", "--output-log", launch->report, NULL});
    return true;
}

static bool read_survey(const char *text, Survey *survey)
{
    const char *banner = strstr(text, BANNER);
    if (!banner)
        return false;
    const char *folder = banner + strlen(BANNER);
    survey->build_folder = g_strndup(folder, strcspn(folder, "\n"));
    return true;
}

static bool prepare(Launch *launch, GError **error)
{
    if (!launch->targets) {
        add_flags(launch, (const char *const[]){"--show-only=json-v1", NULL});
        launch->plan.stdout_path = launch->report;
        return true;
    }
    const char *folder = launch->scratch->path;
    add_flags(launch, (const char *const[]){TEST_DIR_FLAG, folder, NULL});
    /* A preset names the build folder through this setting. */
    g_autofree char *setting = g_strconcat("BuildDirectory=", folder, NULL);
    add_flags(launch, (const char *const[]){"--overwrite", setting, NULL});
    add_flags(launch, (const char *const[]){"-L", "^" CTEST_BATCH_LABEL "$", NULL});
    add_flags(launch, (const char *const[]){"--no-tests=ignore", "--output-junit", launch->report, NULL});
    return ctest_folder_write(launch, error);
}

static void parse_list(const char *text, TestFound found, void *data)
{
    /* An old ctest runs the commands of CTestCustom.cmake first, and they may print. */
    g_autoptr(Json) listing = json_tokener_parse(text_or(strstr(text, "{\n  \"backtraceGraph\""), text));
    g_autoptr(GString) id = g_string_new(NULL);
    Json *tests = json_member(listing, "tests");
    for (size_t i = 0; i < json_length(tests); i++) {
        const char *name = text_or(json_member_text(json_at(tests, i), "name"), "?");
        test_format_id(id, name, name);
        found(data, &(Test){.id = id->str, .suite = name, .name = name});
    }
}

static bool may_select_part(const VerifySettings *settings)
{
    static const char *const flags[] = {"-R",        "-E",      "-L",      "-I",       "--tests-",
                                        "--exclude", "--label", "--rerun", "--preset", NULL};
    for (guint i = 0; i < settings->command->len; i++)
        if (text_starts_with_any(settings->command->pdata[i], flags))
            return true;
    return false;
}

/* A new ctest writes a test's labels as a property, which would make ours a facet. */
static bool tidy_report(const Launch *launch, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(launch->report, &text, NULL, NULL))
        return true;
    g_autoptr(GString) report = g_string_new(text);
    g_string_replace(report, "<property name=\"cmake_labels\" value=\"" CTEST_BATCH_LABEL "\"/>", "", 0);
    g_string_replace(report, ";" CTEST_BATCH_LABEL, "", 0);
    g_string_replace(report, CTEST_BATCH_LABEL ";", "", 0);
    return g_file_set_contents(launch->report, report->str, -1, error);
}

/* The line is such as "    Start 3: name". */
static bool step_is(const char *line, const Test *test)
{
    const char *colon = strstr(line, ": ");
    return colon && g_str_equal(colon + strlen(": "), test->name);
}

const Runner runner_ctest = {
    .prepare = prepare,
    .prepare_survey = prepare_survey,
    .read_survey = read_survey,
    .find_failed_attempts = ctest_folder_find_failures,
    .can_run_no_test = true,
    .tidy_report = tidy_report,
    .parse_list = parse_list,
    .may_select_part = may_select_part,
    .refusal = runner_refuse_line_breaks,
    .step_is = step_is,
    .banner = BANNER,
    .step = " Start ",
};
