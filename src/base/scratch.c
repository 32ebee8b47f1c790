#include "base/scratch.h"

#include "base/embedded.h"

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

Scratch *scratch_new(GError **error)
{
    g_autofree char *path = g_dir_make_tmp("unskip-XXXXXX", error);
    if (!path)
        return NULL;
    Scratch *scratch = g_new(Scratch, 1);
    scratch->path = g_canonicalize_filename(path, NULL);
    scratch->lifeline = -1;
    return scratch;
}

/* So that Ctrl-C does not reach the guard. */
static void leave_terminal(void *data G_GNUC_UNUSED)
{
    setsid();
}

Scratch *scratch_new_guarded(GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(error);
    if (!scratch)
        return NULL;
    /* The pipe closes however this program ends. */
    char *guard[] = {"/bin/sh", "-c", "read -r line; rm -rf \"$0\"", scratch->path, NULL};
    GSpawnFlags flags = G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL | G_SPAWN_CLOEXEC_PIPES;
    if (!g_spawn_async_with_pipes("/", guard, NULL, flags, leave_terminal, NULL, NULL, &scratch->lifeline,
                                  NULL, NULL, error))
        return NULL;
    return g_steal_pointer(&scratch);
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
    if (scratch->lifeline >= 0)
        close(scratch->lifeline);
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
