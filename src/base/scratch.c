#include "base/scratch.h"

#include "base/embedded.h"

#include <ftw.h>
#include <stdio.h>

enum { OPEN_FOLDERS = 16 };

Scratch *scratch_new(GError **error)
{
    g_autofree char *path = g_dir_make_tmp("unskip-XXXXXX", error);
    if (!path)
        return NULL;
    Scratch *scratch = g_new(Scratch, 1);
    scratch->path = g_canonicalize_filename(path, NULL);
    return scratch;
}

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED, int kind G_GNUC_UNUSED,
                        struct FTW *place G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

void scratch_free(Scratch *scratch)
{
    nftw(scratch->path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    g_free(scratch->path);
    g_free(scratch);
}

char *scratch_path(const Scratch *scratch, const char *name)
{
    return g_build_filename(scratch->path, name, NULL);
}

bool scratch_write(const Scratch *scratch, const char *name, const char *text, GError **error)
{
    g_autofree char *path = scratch_path(scratch, name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

bool scratch_unpack(const Scratch *scratch, const char *prefix, GError **error)
{
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (g_str_has_prefix(file->path, prefix) &&
            !scratch_write(scratch, file->path + strlen(prefix), file->text, error))
            return false;
    return true;
}
