#include "model/match/test.h"

#include "base/text.h"

void test_name_clear(TestName *name)
{
    g_clear_pointer(&name->suite, g_free);
    g_clear_pointer(&name->name, g_free);
}

void test_format_id(GString *id, const char *suite, const char *name)
{
    /* An ingest does this twice for each test, and appending to a GString takes three times as long. */
    const char *separator = *suite ? "::" : "";
    g_string_set_size(id, strlen(suite) + strlen(separator) + strlen(name));
    stpcpy(stpcpy(stpcpy(id->str, suite), separator), name);
}

bool test_is_node_id(const char *text)
{
    const char *separator = strstr(text, "::");
    return separator && separator - text > 3 && strncmp(separator - 3, ".py", 3) == 0;
}

size_t test_name_length_without_group(const char *name)
{
    const char *group = strchr(name, '@');
    if (!group)
        return strlen(name);
    const char *end = name + strcspn(name, "[@");
    /* Only a plugin's own kind of test has a space in its name, and there an @ is likely to be text. */
    if (end == name || memchr(name, ' ', (size_t)(end - name)))
        return strlen(name);
    if (*end == '[') {
        const char *bracket = strrchr(end, ']');
        if (!bracket || bracket[1] != '@')
            return strlen(name);
        group = bracket + 1;
    }
    return (size_t)(group - name);
}

char *test_node_id_without_group(const char *node_id)
{
    /* A folder's name may have an @ too. */
    const char *separator = strstr(node_id, "::");
    if (!separator)
        return g_strdup(node_id);
    const char *name = separator + strlen("::");
    return g_strndup(node_id, (size_t)(name - node_id) + test_name_length_without_group(name));
}

/* Turns "a/b.py" into "a.b", and returns the new end. */
static char *make_module_name(char *path)
{
    char *end = path;
    for (; *end; end++)
        if (*end == '/' || *end == '\\')
            *end = '.';
    if (g_str_has_suffix(path, ".py"))
        end -= strlen(".py");
    *end = '\0';
    return end;
}

TestName test_name_from_node_id(const char *given)
{
    g_autofree char *ungrouped = strchr(given, '@') ? test_node_id_without_group(given) : NULL;
    const char *node_id = ungrouped ? ungrouped : given;
    /* pytest takes such a path, and leaves the dot out of what it reports. */
    while (g_str_has_prefix(node_id, "./") || g_str_has_prefix(node_id, ".\\"))
        node_id += 2;
    const char *parameters = strchrnul(node_id, '[');
    g_autofree char *suite = g_strndup(node_id, (size_t)(parameters - node_id));
    char *part = strstr(suite, "::");
    if (!part) {
        make_module_name(suite);
        return (TestName){g_strdup(""), g_strconcat(suite, parameters, NULL)};
    }
    *part = '\0';
    part += strlen("::");
    char *end = make_module_name(suite);
    for (char *separator; (separator = strstr(part, "::")); part = separator + strlen("::")) {
        size_t length = (size_t)(separator - part);
        *end++ = '.';
        memmove(end, part, length);
        end += length;
    }
    *end = '\0';
    char *name = g_strdup(node_id + (part - suite));
    return (TestName){g_steal_pointer(&suite), name};
}

TestName test_name_from_lit(const char *lit_name)
{
    const char *separator = strstr(lit_name, " :: ");
    if (!separator)
        return (TestName){g_strdup(""), g_strdup(lit_name)};
    g_autofree char *suite = g_strdelimit(g_strndup(lit_name, (size_t)(separator - lit_name)), ".", '-');
    const char *path = separator + strlen(" :: ");
    const char *slash = strrchr(path, '/');
    g_autofree char *folder = slash ? g_strdelimit(g_strndup(path, (size_t)(slash - path)), ".", '_') : NULL;
    return (TestName){g_strconcat(suite, ".", text_or(folder, suite), NULL),
                      g_strdup(slash ? slash + 1 : path)};
}

TestName test_name_parse(const char *text)
{
    if (test_is_node_id(text))
        return test_name_from_node_id(text);
    const char *separator = strstr(text, "::");
    if (!separator || separator == text || separator > text + strcspn(text, "["))
        return (TestName){g_strdup(""), g_strdup(text)};
    if (separator[-1] == ' ' && separator[2] == ' ')
        return test_name_from_lit(text);
    return (TestName){g_strndup(text, (size_t)(separator - text)), g_strdup(separator + 2)};
}

char *test_id_parse(const char *text)
{
    g_auto(TestName) parsed = test_name_parse(text);
    if (!*parsed.suite)
        return g_steal_pointer(&parsed.name);
    return g_strconcat(parsed.suite, "::", parsed.name, NULL);
}
