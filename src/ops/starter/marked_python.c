#include "ops/starter/marked_python.h"

#include "import/import.h"

static bool is_folder_of_tests(const char *name)
{
    return g_regex_match_simple("^(unit_?)?tests?$|^testing$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* A folder of tests is taken whole, as base classes and aliases are in files of any name. */
char *marked_python_pattern_of(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    guint count = g_strv_length(parts);
    for (guint i = 0; i + 1 < count; i++)
        if (is_folder_of_tests(parts[i]))
            return i == 0 ? g_strconcat(parts[0], "/**/*.py", NULL)
                          : g_strconcat(parts[0], "/**/", parts[i], "/**/*.py", NULL);
    const char *name = parts[count - 1];
    if (g_str_has_prefix(name, "test_"))
        name = "test_*.py";
    else if (g_str_has_suffix(name, "_test.py"))
        name = "*_test.py";
    return count == 1 ? g_strdup(name) : g_strconcat(parts[0], "/**/", name, NULL);
}

bool marked_python_has_mark(const char *root, const char *path)
{
    if (!g_str_has_suffix(path, ".py") || import_recognise(path).format)
        return false;
    g_autofree char *absolute = g_build_filename(root, path, NULL);
    g_autofree char *text = NULL;
    return g_file_test(absolute, G_FILE_TEST_IS_REGULAR) &&
           g_file_get_contents(absolute, &text, NULL, NULL) &&
           g_regex_match_simple("^\\s*@[\\w.]*(skip|xfail|expectedFailure)|mark\\.(skip|xfail)\\w*\\b|"
                                "\\b(pytest\\.(skip|xfail)|skipTest|SkipTest)\\(",
                                text, G_REGEX_MULTILINE | G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
