#include "model/match/test.h"

#include "base/quick_string.h"
#include "base/text.h"

void test_name_clear(TestName *name)
{
    g_clear_pointer(&name->suite, g_free);
    g_clear_pointer(&name->name, g_free);
}

void test_format_id(GString *id, const char *suite, const char *name)
{
    /* An ingest does this for each result, and appending to a GString takes three times as long. */
    size_t suite_length = strlen(suite);
    size_t name_length = strlen(name);
    size_t name_start = suite_length ? suite_length + strlen("::") : 0;
    char *out = string_resize(id, name_start + name_length);
    if (suite_length)
        out = mempcpy(mempcpy(out, suite, suite_length), "::", strlen("::"));
    memcpy(out, name, name_length + 1);
}

static bool follows_python_file(const char *text, const char *separator)
{
    return separator - text > 3 && memcmp(separator - 3, ".py", 3) == 0;
}

bool test_is_node_id(const char *text)
{
    const char *separator = strstr(text, "::");
    return separator && follows_python_file(text, separator);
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
static char *make_module_name(char *path, char *end)
{
    for (char *at = path; at < end; at++)
        if (*at == '/' || *at == '\\')
            *at = '.';
    const size_t suffix = strlen(".py");
    bool has_suffix = (size_t)(end - path) >= suffix && memcmp(end - suffix, ".py", suffix) == 0;
    return has_suffix ? end - suffix : end;
}

static char *find_separator(const char *from, const char *end)
{
    char *separator = strstr(from, "::");
    return separator && separator < end ? separator : NULL;
}

/* An identity is never longer than its node id, so it is made in a copy of that. */
static char *id_of_node_id(const char *node_id, size_t *suite_length)
{
    g_autofree char *ungrouped = strchr(node_id, '@') ? test_node_id_without_group(node_id) : NULL;
    const char *start = text_or(ungrouped, node_id);
    /* pytest takes such a path, and leaves the dot out of what it reports. */
    while (start[0] == '.' && (start[1] == '/' || start[1] == '\\'))
        start += 2;
    char *id = g_strdup(start);
    char *parameters = strchrnul(id, '[');
    char *part = find_separator(id, parameters);
    if (!part) {
        memmove(make_module_name(id, parameters), parameters, strlen(parameters) + 1);
        *suite_length = 0;
        return id;
    }
    char *end = make_module_name(id, part);
    part += strlen("::");
    for (char *separator; (separator = find_separator(part, parameters)); part = separator + strlen("::")) {
        size_t length = (size_t)(separator - part);
        *end++ = '.';
        memmove(end, part, length);
        end += length;
    }
    *suite_length = (size_t)(end - id);
    if (*suite_length)
        end = mempcpy(end, "::", strlen("::"));
    memmove(end, part, strlen(part) + 1);
    return id;
}

TestName test_name_from_node_id(const char *given)
{
    size_t suite_length;
    g_autofree char *id = id_of_node_id(given, &suite_length);
    const char *name = suite_length ? id + suite_length + strlen("::") : id;
    return (TestName){g_strndup(id, suite_length), g_strdup(name)};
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

const char *test_name_in_id(const char *text)
{
    const char *separator = strstr(text, "::");
    if (!separator || separator == text)
        return text;
    if (follows_python_file(text, separator))
        return NULL;
    if (memchr(text, '[', (size_t)(separator - text)))
        return text;
    bool is_lit_name = separator[-1] == ' ' && separator[2] == ' ';
    return is_lit_name ? NULL : separator + strlen("::");
}

TestName test_name_parse(const char *text)
{
    const char *name = test_name_in_id(text);
    if (!name)
        return test_is_node_id(text) ? test_name_from_node_id(text) : test_name_from_lit(text);
    size_t suite_length = name == text ? 0 : (size_t)(name - text) - strlen("::");
    return (TestName){g_strndup(text, suite_length), g_strdup(name)};
}

char *test_id_parse(const char *text)
{
    size_t suite_length;
    if (test_is_node_id(text))
        return id_of_node_id(text, &suite_length);
    g_auto(TestName) parsed = test_name_parse(text);
    if (!*parsed.suite)
        return g_steal_pointer(&parsed.name);
    return g_strconcat(parsed.suite, "::", parsed.name, NULL);
}
