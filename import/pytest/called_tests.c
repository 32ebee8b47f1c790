#include "import/pytest/called_tests.h"

#include <stdbool.h>

static bool follows(const char *source, const char *at, const char *text)
{
    size_t length = strlen(text);
    return (size_t)(at - source) >= length && strncmp(at - length, text, length) == 0;
}

static size_t length_of_name(const char *name)
{
    const char *end = name;
    while (g_ascii_isalnum(*end) || *end == '_' || (guchar)*end > 127)
        end++;
    return (size_t)(end - name);
}

void called_tests_find(const char *source, GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const char *defined = "";
    for (const char *at = strstr(source, "test"); at; at = strstr(at + 1, "test")) {
        size_t length = length_of_name(at);
        if (at[length] != '(' || (at > source && length_of_name(at - 1) > 0))
            continue;
        if (follows(source, at, "def ")) {
            defined = at;
            continue;
        }
        bool is_by_override = follows(source, at, "super().") && strncmp(defined, at, length + 1) == 0;
        char *name = g_strdup_printf("%s%.*s", is_by_override ? CALLED_BY_OVERRIDE : "", (int)length, at);
        if (g_hash_table_contains(seen, name)) {
            g_free(name);
            continue;
        }
        g_hash_table_add(seen, name);
        g_ptr_array_add(names, name);
    }
}
