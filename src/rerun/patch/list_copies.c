#include "rerun/patch/list_copies.h"

#include "base/file.h"
#include "base/folder_text.h"
#include "base/text.h"

#include <fts.h>

enum { MOST_FILES_SEARCHED = 500 * 1000 };

GPtrArray *list_copies_find(const char *top, GHashTable *names)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    FTS *walk = fts_open((char *const[]){(char *)top, NULL},
                         FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT | FTS_XDEV, NULL);
    if (!walk)
        return paths;
    FTSENT *file = fts_read(walk);
    for (guint count = 0; file && count < MOST_FILES_SEARCHED; count++) {
        if (file->fts_info == FTS_D && g_str_equal(file->fts_name, ".git"))
            fts_set(walk, file, FTS_SKIP);
        else if (file->fts_info != FTS_DP && g_hash_table_contains(names, file->fts_name) &&
                 g_file_test(file->fts_path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, path_resolve(file->fts_path));
        file = fts_read(walk);
    }
    fts_close(walk);
    return paths;
}

static bool has_most_lines_of(const char *text, const char *original)
{
    g_auto(GStrv) lines = text_lines(text);
    g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines; *line; line++)
        g_hash_table_add(present, *line);
    g_auto(GStrv) original_lines = text_lines(original);
    guint shared = 0;
    guint count = 0;
    for (char **line = original_lines; *line; line++) {
        if (!**line)
            continue;
        count++;
        shared += g_hash_table_contains(present, *line);
    }
    return shared * 2 > count;
}

static char *read_list(const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return file_read_source(path, NULL);
    g_autoptr(GArray) members = folder_members_read(path, NULL);
    return members ? folder_text_of(members) : NULL;
}

CopyKind list_copy_kind(const char *path, const char *real_text, const char *patched_text)
{
    g_autofree char *text = read_list(path);
    if (!text)
        return COPY_NONE;
    if (g_str_equal(text, patched_text))
        return COPY_PATCHED;
    if (g_str_equal(text, real_text))
        return COPY_UNPATCHED;
    return has_most_lines_of(text, real_text) ? COPY_OLDER : COPY_NONE;
}
