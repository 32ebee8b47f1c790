#include "registry/requires_python.h"

#include "base/file.h"
#include "base/text.h"

static bool has_marks(const Registry *registry)
{
    for (guint i = 0; i < registry->entries->len; i++)
        if (((Entry *)registry->entries->pdata[i])->is_mark)
            return true;
    return false;
}

/* The nearest one at or above the registry, within its checkout; or NULL. */
static char *find_pyproject(const char *registry_path, const Sources *sources)
{
    g_autofree char *absolute = g_canonicalize_filename(registry_path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    for (;;) {
        g_autofree char *file = g_build_filename(folder, "pyproject.toml", NULL);
        g_autofree char *path = path_tidy(file);
        if (sources_exists(sources, path))
            return g_steal_pointer(&path);
        g_autofree char *git = g_build_filename(folder, ".git", NULL);
        if (g_file_test(git, G_FILE_TEST_EXISTS) || g_str_equal(folder, "/"))
            return NULL;
        g_autofree char *inner = folder;
        folder = g_path_get_dirname(inner);
    }
}

/* Strings of several lines are matched too, so that nothing in them is taken for a table or a key. */
#define TOML_PARTS                                                                                           \
    "\"\"\"[\\s\\S]*?\"\"\"|'''[\\s\\S]*?'''"                                                                \
    "|^[ \\t]*\\[(?<table>[^\\r\\n#,]+)\\][ \\t]*(?=#|$)"                                                    \
    "|^[ \\t]*(?<key>(?:project\\.)?[\"']?requires-python)[\"']?[ \\t]*=[ \\t]*[\"'](?<value>[^\"'\\r\\n]*)" \
    "|#.*"

/* The value of `project.requires-python`, or NULL. */
static char *find_requirement(const char *text, unsigned *line)
{
    g_autoptr(GRegex) parts = g_regex_new(TOML_PARTS, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) part = NULL;
    g_autofree char *table = g_strdup("");
    for (g_regex_match(parts, text, 0, &part); g_match_info_matches(part); g_match_info_next(part, NULL)) {
        g_autofree char *heading = g_match_info_fetch_named(part, "table");
        g_autofree char *key = g_match_info_fetch_named(part, "key");
        if (!text_is_empty(heading)) {
            g_free(table);
            table = g_strstrip(g_steal_pointer(&heading));
        } else if (!text_is_empty(key) &&
                   g_str_equal(table, g_str_has_prefix(key, "project.") ? "" : "project")) {
            int start;
            g_match_info_fetch_pos(part, 0, &start, NULL);
            *line = text_line_at(text, (size_t)start);
            return g_match_info_fetch_named(part, "value");
        }
    }
    return NULL;
}

/* Only lower bounds are taken: a mark for a newer Python is there for the day when that is supported. ">3.8"
 * admits 3.8.1, so it becomes ">=3.8". Gives NULL for a requirement that cannot be read. */
static char *lower_bounds(const char *requirement)
{
    g_autoptr(GString) bounds = g_string_new(NULL);
    g_auto(GStrv) clauses = g_strsplit(requirement, ",", -1);
    for (char **clause = clauses; *clause; clause++) {
        g_strstrip(*clause);
        if (!**clause || **clause == '<' || **clause == '!')
            continue;
        if (!g_regex_match_simple("^(?:>=?|~=|===?)\\s*\\d+(?:\\.\\d+)*(?:\\.\\*|\\.?[a-z]+\\d*)?$", *clause,
                                  0, 0))
            return NULL;
        const char *version = *clause + strcspn(*clause, G_CSET_DIGITS);
        size_t length = strspn(version, G_CSET_DIGITS ".");
        if (version[length - 1] == '.')
            length--;
        g_string_append_printf(bounds, "%s>=%.*s", bounds->len ? "," : "", (int)length, version);
    }
    return g_strdup(bounds->str);
}

void requires_python_load(Registry *registry, const char *registry_path, Sources *sources)
{
    Policy *policy = &registry->policy;
    if (g_hash_table_contains(policy->supported, "python") ||
        g_hash_table_contains(policy->labels, "python") || !has_marks(registry))
        return;
    g_autofree char *path = find_pyproject(registry_path, sources);
    if (!path)
        return;
    g_autoptr(GError) fault = NULL;
    const char *text = sources_read(sources, path, &fault);
    if (!text) {
        registry_warn(registry, registry_path, 1, "no 'requires-python' is taken: %s", fault->message);
        return;
    }
    unsigned line = 0;
    g_autofree char *plain = text_with_lf(text_skip_bom(text));
    g_autofree char *requirement = find_requirement(plain, &line);
    if (!requirement)
        return;
    g_autofree char *bounds = lower_bounds(requirement);
    if (!bounds)
        registry_warn(registry, path, line,
                      "cannot read requires-python '%s'; give 'policy.supported.python' in the registry",
                      requirement);
    GArray *range = text_is_empty(bounds) ? NULL : range_parse(bounds, NULL);
    if (range)
        g_hash_table_insert(policy->supported, g_strdup("python"), range);
}
