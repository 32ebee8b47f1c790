#include "base/journal_lifts.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

/* Each line has a digest, a space and an escaped path. */
#define LIFTS_NAME "lifts"

enum { MOST_LIFTS_BYTES = 512 * 1024 };

/* git may stage a text with other line ends than the disk has. */
static char *line_for(const JournalFolder *folder, const char *path, const char *text)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *escaped = journal_escape_path(folder, resolved);
    g_autofree char *plain = text_with_lf(text);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, plain);
    Digest digest = hasher_digest(hasher);
    return g_strdup_printf("%s %s\n", digest.hex, escaped);
}

static GString *load(const JournalFolder *folder)
{
    g_autofree char *text = journal_folder_read(folder, LIFTS_NAME, NULL);
    return g_string_new(text);
}

bool lifts_remember(const JournalFolder *folder, const char *path, const char *text, GError **error)
{
    g_autofree char *line = line_for(folder, path, text);
    g_autoptr(GString) lines = load(folder);
    if (strstr(lines->str, line))
        return true;
    g_string_append(lines, line);
    const char *kept = lines->str;
    if (lines->len > MOST_LIFTS_BYTES)
        kept = strchr(lines->str + lines->len - MOST_LIFTS_BYTES, '\n') + 1;
    return journal_folder_write(folder, LIFTS_NAME, kept, error);
}

bool lifts_forget(const JournalFolder *folder, const char *path, const char *text, GError **error)
{
    g_autofree char *line = line_for(folder, path, text);
    g_autoptr(GString) lines = load(folder);
    if (!g_string_replace(lines, line, "", 0))
        return true;
    return journal_folder_write(folder, LIFTS_NAME, lines->str, error);
}

bool lifts_include(const JournalFolder *folder, const char *path, const char *text)
{
    g_autofree char *line = line_for(folder, path, text);
    g_autoptr(GString) lines = load(folder);
    return strstr(lines->str, line);
}

void lifts_add_paths(const JournalFolder *folder, GPtrArray *paths)
{
    g_autoptr(GString) text = load(folder);
    g_auto(GStrv) lines = text_lines(text->str);
    for (char **line = lines; *line; line++) {
        const char *space = strchr(*line, ' ');
        g_autofree char *path = space ? journal_unescape_path(folder, space + 1) : NULL;
        if (path && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}
