#include "base/journal_lifts.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/text.h"

#define LIFTS_NAME "lifts"

enum { MOST_LIFTS = 4096 };

/* git may stage a text with other line ends than the disk has. */
static char *line_for(const JournalFolder *folder, const char *path, const char *text)
{
    g_autofree char *resolved = path_resolve(path);
    g_autofree char *inside = path_under(folder->top, resolved);
    g_autofree char *plain = text_with_lf(text);
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add_field(hasher, text_or(inside, resolved));
    hasher_add_field(hasher, plain);
    Digest digest = hasher_digest(hasher);
    return g_strconcat(digest.hex, "\n", NULL);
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
    text_keep_end(lines, MOST_LIFTS * strlen(line));
    return journal_folder_write(folder, LIFTS_NAME, lines->str, error);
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
