#include "import/generic/line_spelling.h"

#include "base/file.h"

LineSpellings line_spellings_of(const GPtrArray *names)
{
    LineSpellings spellings = {0};
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *head = g_strndup(name, strcspn(name, "["));
        if (test_is_node_id(head) || g_str_has_suffix(head, ".py"))
            spellings.node_id = true;
        else if (strstr(head, " :: "))
            spellings.lit = true;
        else if (strstr(head, "::"))
            spellings.identity = true;
        else if (strchr(head, '.') && !strchr(head, ' '))
            spellings.dotted = true;
        else
            spellings.bare = true;
    }
    return spellings;
}

static bool is_in_or_above(const char *naming_file, const char *file)
{
    g_autofree char *folder = path_resolve(naming_file);
    for (char *slash = strrchr(folder, '/'); slash; slash = strrchr(folder, '/')) {
        *slash = '\0';
        g_autofree char *path = g_strconcat(folder, "/", file, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return true;
    }
    return false;
}

static bool is_test_file(const char *file, const GPtrArray *names, const ListAddition *addition)
{
    for (guint i = 0; i < names->len; i++)
        if (g_str_has_prefix(names->pdata[i], file))
            return true;
    return is_in_or_above(addition->path, file) || is_in_or_above(addition->registry_path, file);
}

/* JUnit joins the folders, the module and the classes with dots, so only a known file tells them apart. */
static char *find_node_id(const Test *test, const GPtrArray *names, const ListAddition *addition)
{
    if (test->address && test_is_node_id(test->address))
        return g_strdup(test->address);
    g_auto(GStrv) parts = g_strsplit(test->suite, ".", -1);
    g_autoptr(GString) module = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        g_string_append(module, *part);
        g_autofree char *file = g_strconcat(module->str, ".py", NULL);
        g_autofree char *classes = g_strjoinv("::", part + 1);
        if (is_test_file(file, names, addition))
            return g_strconcat(file, "::", classes, *classes ? "::" : "", test->name, NULL);
        g_string_append_c(module, '/');
    }
    return NULL;
}

char *line_spell(const Test *test, LineSpellings spellings, const GPtrArray *names,
                 const ListAddition *addition)
{
    bool is_first = names->len == 0;
    if (!*test->suite)
        return g_strdup(test->name);
    char *node_id = spellings.node_id || is_first ? find_node_id(test, names, addition) : NULL;
    if (node_id)
        return node_id;
    if ((spellings.lit || is_first) && test->address && strstr(test->address, " :: "))
        return g_strdup(test->address);
    if (spellings.identity || is_first)
        return g_strdup(test->id);
    if (spellings.dotted)
        return g_strconcat(test->suite, ".", test->name, NULL);
    if (spellings.bare)
        return g_strdup(test->name);
    return spellings.node_id ? NULL : g_strdup(test->id);
}
