#include "rerun/ctest_folder.h"

/* CMake expands nothing in a bracket argument. */
static char *cmake_argument(const char *text)
{
    g_autoptr(GString) fence = g_string_new("=");
    while (strstr(text, fence->str))
        g_string_append_c(fence, '=');
    return g_strdup_printf("[%s[%s]%s]", fence->str, text, fence->str);
}

static bool write_test_file(const Launch *launch, const char *build, GError **error)
{
    g_autofree char *folder = cmake_argument(build);
    g_autoptr(GString) script = g_string_new(NULL);
    g_string_append_printf(script, "subdirs(%s)\n", folder);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Target *target = launch_target(launch, i);
        g_autofree char *name = cmake_argument(target->test.name);
        g_string_append_printf(script, "set_tests_properties(%s PROPERTIES", name);
        g_string_append(script, " LABELS " CTEST_BATCH_LABEL);
        if (launch->setup->is_lifted)
            g_string_append(script, " DISABLED FALSE");
        /* Without an xfail entry, WILL_FAIL may be the point of the test, and not a mask. */
        if (launch->setup->is_lifted && target->under_xfail)
            g_string_append(script, " WILL_FAIL FALSE");
        g_string_append(script, ")\n");
    }
    return scratch_write(launch->scratch, "CTestTestfile.cmake", script->str, error);
}

/* ctest starts the commands of this file in its own folder, and they expect the build folder. */
static bool write_custom_file(const Launch *launch, const char *build, GError **error)
{
    g_autofree char *folder = cmake_argument(build);
    g_autofree char *script = g_strdup_printf(
        "set(unskip_build %s)\n"
        "include(\"${unskip_build}/CTestCustom.cmake\" OPTIONAL RESULT_VARIABLE unskip_found)\n"
        "if(NOT unskip_found)\n"
        "  include(\"${unskip_build}/CTestCustom.ctest\" OPTIONAL)\n"
        "endif()\n"
        "foreach(unskip_list CTEST_CUSTOM_PRE_TEST CTEST_CUSTOM_POST_TEST)\n"
        "  if(${unskip_list})\n"
        "    list(TRANSFORM ${unskip_list} PREPEND \"env -C \\\"${unskip_build}\\\" \")\n"
        "  endif()\n"
        "endforeach()\n",
        folder);
    return scratch_write(launch->scratch, "CTestCustom.cmake", script, error);
}

/* They hold the project's time limit for a test. */
static bool copy_settings(const Launch *launch, const char *build, GError **error)
{
    static const char *const names[] = {"CTestConfiguration.ini", "DartConfiguration.tcl"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(build, names[i], NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) &&
            !scratch_write(launch->scratch, names[i], text, error))
            return false;
    }
    return true;
}

bool ctest_folder_write(const Launch *launch, GError **error)
{
    const char *build = launch->setup->survey->build_folder;
    g_autofree char *test_file = g_build_filename(build, "CTestTestfile.cmake", NULL);
    if (!g_file_test(test_file, G_FILE_TEST_EXISTS))
        return fail_at(
            error, build, 0,
            "it has no CTestTestfile.cmake; name the build folder with --test-dir DIR or --preset NAME");
    return write_test_file(launch, build, error) && write_custom_file(launch, build, error) &&
           copy_settings(launch, build, error);
}

static void find_failures_in_log(const char *path, GHashTable *ids)
{
    g_autoptr(GMappedFile) log = g_mapped_file_new(path, FALSE, NULL);
    if (!log || !g_mapped_file_get_length(log))
        return;
    g_autoptr(GRegex) failure = g_regex_new("^Test time = .*\n-+\nTest Fail(?:ed\\.| Reason:)\n(?:.*\n)*?"
                                            "\"(.*)\" end time: ",
                                            G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(failure, g_mapped_file_get_contents(log), (gssize)g_mapped_file_get_length(log), 0, 0,
                       &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        GString *id = g_string_new(NULL);
        test_format_id(id, name, name);
        g_hash_table_add(ids, g_string_free(id, FALSE));
    }
}

void ctest_folder_find_failures(const Launch *launch, GHashTable *ids)
{
    g_autofree char *folder = scratch_path(launch->scratch, "Testing/Temporary");
    g_autoptr(GDir) logs = g_dir_open(folder, 0, NULL);
    if (!logs)
        return;
    /* Under `-T Test` the log's name has a date in it. */
    for (const char *name = g_dir_read_name(logs); name; name = g_dir_read_name(logs)) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_prefix(name, "LastTest"))
            find_failures_in_log(path, ids);
    }
}
