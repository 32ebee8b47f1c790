/* LLVM's lit. It runs an XFAIL test anyway, and its JSON report tells XPASS from XFAIL. */
#include "base/text.h"
#include "rerun/lit_features.h"
#include "rerun/runner.h"

#define SHARD_ENDING "/[0-9]+/[0-9]+$"

/* lit takes any start of a flag for the whole flag. `shortest` is the first that is not ambiguous. */
typedef struct {
    const char *name, *shortest;
} LitFlag;

static bool is_flag(const char *word, const LitFlag *flag)
{
    return g_str_has_prefix(word, flag->shortest) && g_str_has_prefix(flag->name, word);
}

static bool hides_results(const char *word)
{
    static const LitFlag flags[] = {
        {"--ignore-fail", "--ig"},           {"--exclude-xfail", "--ex"},
        {"--filter-failed", "--filter-f"},   {"--update-tests", "--up"},
        {"--report-failures-only", "--rep"}, {"--use-unique-output-file-name", "--us"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (is_flag(word, &flags[i]))
            return true;
    return false;
}

/* lit reads the variable after its arguments, where it would override ours. */
static bool take_options_variable(Launch *launch, GError **error)
{
    g_autofree char *options = g_strdup(text_or(g_environ_getenv(launch->plan.environment, "LIT_OPTS"), ""));
    launch_set_variable(launch, "LIT_OPTS", NULL);
    if (!*g_strstrip(options))
        return true;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(options, NULL, &words, error)) {
        g_prefix_error(error, "cannot read LIT_OPTS: ");
        return false;
    }
    for (char **word = words; *word; word++)
        launch_add(launch, "%s", *word);
    return true;
}

static bool prepare_command(Launch *launch, GError **error)
{
    static const char *const filters[] = {"LIT_FILTER", "LIT_FILTER_OUT", "LIT_NUM_SHARDS", "LIT_RUN_SHARD"};
    for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
        launch_set_variable(launch, filters[i], NULL);
    if (!take_options_variable(launch, error))
        return false;
    GPtrArray *words = launch->plan.words;
    for (guint i = words->len; i-- > 1;) {
        if (is_flag(words->pdata[i], &(LitFlag){"--no-execute", "--no-e"}))
            return fail(error, "under --no-execute lit passes every test without running it; "
                               "take that out of the command and LIT_OPTS");
        if (hides_results(words->pdata[i]))
            g_ptr_array_remove_index(words, i);
    }
    if (launch->setup->is_lifted)
        launch_add(launch, "--param=unskip_lift=1");
    return true;
}

static bool prepare_survey(Launch *launch, GError **error)
{
    if (!prepare_command(launch, error))
        return false;
    launch_add(launch, "--show-suites");
    launch_add(launch, "--show-tests");
    launch->plan.stdout_path = launch->report;
    return true;
}

static const ShardedProgram *find_program(const Survey *survey, const Test *test)
{
    for (guint i = 0; i < survey->programs->len; i++) {
        const ShardedProgram *program = survey->programs->pdata[i];
        if (g_str_has_prefix(test->suite, program->suite))
            return program;
    }
    return NULL;
}

/* GTEST_FILTER would also reach a program that another test starts, which would pass by running nothing. */
static const void *group_of(const Survey *survey, const Test *test)
{
    return find_program(survey, test);
}

/* lit chooses the program's shards, and googletest the tests in them. */
static void choose_in_program(Launch *launch, const ShardedProgram *program)
{
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Test *test = &launch_target(launch, i)->test;
        const char *rest = test->suite + strlen(program->suite);
        g_string_append_printf(filter, "%s%s/%s", i > 0 ? ":" : "", rest, test->name);
    }
    /* One of the slashes stands for the dot between suite and name. */
    launch_set_variable(launch, "GTEST_FILTER", g_strdelimit(filter->str, "/-*", '?'));
    g_autofree char *escaped = g_regex_escape_string(program->lit_name, -1);
    launch_add(launch, "--filter=(?-i:^%s" SHARD_ENDING ")", escaped);
}

static void choose_by_name(Launch *launch)
{
    g_autoptr(GString) filter = g_string_new(NULL);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Test *test = &launch_target(launch, i)->test;
        /* A test that came from JUnit has no address. */
        const char *listed = g_hash_table_lookup(launch->setup->survey->lit_names, test->id);
        g_autofree char *escaped =
            g_regex_escape_string(text_or(listed, text_or(test->address, test->id)), -1);
        g_string_append_printf(filter, "%s^%s$", i > 0 ? "|" : "", escaped);
    }
    launch_add(launch, "--filter=(?-i:%s)", filter->str);
}

static bool prepare(Launch *launch, GError **error)
{
    if (!launch->targets)
        return prepare_survey(launch, error);
    if (!prepare_command(launch, error))
        return false;
    const ShardedProgram *program = find_program(launch->setup->survey, &launch_target(launch, 0)->test);
    if (program)
        choose_in_program(launch, program);
    else
        choose_by_name(launch);
    launch_add(launch, "--allow-empty-runs");
    launch_add(launch, "--output=%s", launch->report);
    return true;
}

static void add_program(Survey *survey, const char *lit_name, const char *path)
{
    /* A program's shards are listed one after another. */
    GPtrArray *programs = survey->programs;
    const ShardedProgram *last = programs->len ? programs->pdata[programs->len - 1] : NULL;
    if (last && g_str_equal(last->lit_name, lit_name))
        return;
    g_autofree char *member = g_strconcat(lit_name, "/test", NULL);
    g_auto(TestName) name = test_name_from_lit(member);
    ShardedProgram *program = g_new(ShardedProgram, 1);
    program->lit_name = g_strdup(lit_name);
    program->suite = g_strconcat(name.suite, "/", NULL);
    program->path = g_strdup(path);
    g_ptr_array_add(programs, program);
}

/* A shard is "suite :: program/INDEX/COUNT", where the program is a file under one of the suite's roots. */
static bool take_shard(Survey *survey, const char *lit_name, const char *text)
{
    if (!g_ascii_isdigit(lit_name[strlen(lit_name) - 1]))
        return false;
    g_auto(GStrv) parts = g_regex_split_simple("^(.*?) :: (.*)" SHARD_ENDING, lit_name, 0, 0);
    if (g_strv_length(parts) < 3)
        return false;
    g_autofree char *suite = g_regex_escape_string(parts[1], -1);
    g_autofree char *pattern = g_strdup_printf("^  %s - [0-9]+ tests\n    Source Root: (.*)$", suite);
    g_autoptr(GRegex) roots = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(roots, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *root = g_match_info_fetch(match, 1);
        g_autofree char *path = g_build_filename(root, parts[2], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autofree char *program = g_strconcat(parts[1], " :: ", parts[2], NULL);
            add_program(survey, program, path);
            return true;
        }
    }
    return false;
}

static bool read_survey(const char *text, Survey *survey)
{
    const char *tests = strstr(text, "-- Available Tests --\n");
    if (!tests)
        return false;
    g_autofree char *suites = g_strndup(text, (size_t)(tests - text));
    lit_features_read(suites, survey);
    g_auto(GStrv) lines = text_lines(tests);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "  ") || !strstr(*line, " :: "))
            continue;
        const char *name = *line + strlen("  ");
        if (!take_shard(survey, name, suites))
            g_hash_table_insert(survey->lit_names, test_id_parse(name), g_strdup(name));
    }
    return true;
}

static void parse_list(const char *text, TestFound found, void *data)
{
    g_autoptr(Survey) survey = survey_new();
    if (!read_survey(text, survey))
        return;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_values(survey->lit_names), (GCompareFunc)strcmp);
    for (const GList *name = names; name; name = name->next)
        runner_parse_names(name->data, found, data);
}

/* Its arguments are paths, and nothing tells whether they are all. */
static bool may_select_part(const VerifySettings *settings G_GNUC_UNUSED)
{
    return true;
}

const Runner runner_lit = {
    .prepare = prepare,
    .prepare_survey = prepare_survey,
    .read_survey = read_survey,
    .parse_list = parse_list,
    .may_select_part = may_select_part,
    .group_of = group_of,
    .banner = "-- Testing: ",
    .step = " :: ",
    .names_in_arguments = true,
};
