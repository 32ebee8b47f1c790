#include "vcs/patch.h"

#include "vcs/library.h"

#include <git2.h>

/* An empty file has no hunk, so `patch` goes by these ids. */
#define EMPTY_BLOB "e69de29"
#define NO_BLOB "0000000"

/* That line claims a mode, which the file need not have. Equal texts give no such line, and no patch. */
static void append_without_index_line(GString *patch, const char *text)
{
    const char *index = strstr(text, "\nindex ");
    if (!index)
        return;
    g_string_append_len(patch, text, index - text);
    g_string_append(patch, strchr(index + 1, '\n'));
}

bool patch_append(GString *patch, const char *path, const char *before, const char *after, GError **error)
{
    vcs_need_library();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC;
    git_patch *made = NULL;
    git_buf text = {0};
    bool ok = git_patch_from_buffers(&made, before, strlen(before), path, after, strlen(after), path,
                                     &options) == 0 &&
              git_patch_to_buf(&text, made) == 0;
    if (ok)
        append_without_index_line(patch, text.ptr);
    git_buf_dispose(&text);
    git_patch_free(made);
    return ok || fail_at(error, path, 0, "cannot make its patch");
}

/* `patch` takes a name with a space only in quotes. */
static char *quote_path(const char *side, const char *path)
{
    g_autofree char *whole = g_strconcat(side, path, NULL);
    g_autofree char *escaped = g_strescape(whole, NULL);
    if (g_str_equal(escaped, whole) && !strchr(whole, ' '))
        return g_steal_pointer(&whole);
    return g_strconcat("\"", escaped, "\"", NULL);
}

static guint count_lines(const char *text)
{
    guint count = 0;
    for (const char *at = text; *at; at++)
        count += *at == '\n' || !at[1];
    return count;
}

static void append_lines(GString *patch, char sign, const char *text)
{
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        g_string_append_c(patch, sign);
        g_string_append_len(patch, line, (gssize)length);
        g_string_append_c(patch, '\n');
        line += length;
        if (*line)
            line++;
        else
            g_string_append(patch, "\\ No newline at end of file\n");
    }
}

void patch_append_creation(GString *patch, const char *path, const char *text)
{
    g_autofree char *before = quote_path("a/", path);
    g_autofree char *after = quote_path("b/", path);
    g_string_append_printf(patch, "diff --git %s %s\nnew file mode %o\n", before, after, (unsigned)MODE_FILE);
    if (*text)
        g_string_append_printf(patch, "--- /dev/null\n+++ %s\n@@ -0,0 +1,%u @@\n", after, count_lines(text));
    else
        g_string_append(patch, "index " NO_BLOB ".." EMPTY_BLOB "\n");
    append_lines(patch, '+', text);
}

void patch_append_deletion(GString *patch, const char *path, FileMode mode, const char *text)
{
    g_autofree char *before = quote_path("a/", path);
    g_autofree char *after = quote_path("b/", path);
    g_string_append_printf(patch, "diff --git %s %s\ndeleted file mode %o\n", before, after, (unsigned)mode);
    if (*text)
        g_string_append_printf(patch, "--- %s\n+++ /dev/null\n@@ -1,%u +0,0 @@\n", before, count_lines(text));
    else
        g_string_append(patch, "index " EMPTY_BLOB ".." NO_BLOB "\n");
    append_lines(patch, '-', text);
}
