/* The few things that are asked of libgit2, or of the git program where libgit2 cannot read the repository.
 * Everything else in this folder is built on them, so that both give the same answers. */
#pragma once

#include "base/error.h"
#include "vcs/file_state.h"

typedef enum { OBJECT_COMMIT, OBJECT_TREE, OBJECT_BLOB } ObjectType;

/* The tracked files that may differ from the index. Each array holds FileState. */
typedef struct {
    GArray *files; /* with the mode that they would be committed with, and the id that the index has */
    GArray
        *optional; /* the same, but git does not miss them: submodules, and files outside a sparse checkout */
} Suspects;

typedef struct {
    ObjectId commit; /* that wrote it; empty if git did not tell */
    gint64 at;       /* its author's time, in seconds */
} LineOrigin;

typedef struct {
    /* NULL if it is missing, or of another type. */
    GBytes *(*read_object)(void *self, const ObjectId *id, ObjectType type);
    bool (*resolve_commit)(void *self, const char *revision, ObjectId *commit);
    /* The full name of the reference behind a name, or NULL. */
    char *(*resolve_reference)(void *self, const char *name);
    /* Adds the FileState of each file that the index has otherwise than `tree`, which is empty before the
     * first commit. Files in conflict, and those that are only intended to be added, are left out. */
    bool (*list_staged)(void *self, const ObjectId *tree, GArray *staged, GError **error);
    bool (*list_suspects)(void *self, Suspects *suspects);
    /* Gives each FileState, a regular file on the disk, the id that `git add` would. The id is left empty
     * where a filter program would decide it. */
    bool (*hash_files)(void *self, GArray *files);
    bool (*is_ignored)(void *self, const char *path);
    bool (*is_partial)(void *self);
    /* Fills in an origin for each line of HEAD's file from `first` to `last`, as far as it can. */
    void (*blame)(void *self, const char *path, unsigned first, unsigned last, LineOrigin *origins);
    void (*free)(void *self);
} BackendOps;

typedef struct {
    const BackendOps *ops; /* NULL until a repository is open */
    void *self;
    char *top;           /* NULL in a bare repository */
    char *common_folder; /* the .git that all worktrees share */
    GChecksumType hash;
} Backend;

/* `folder` is NULL for the repository that the environment names, as in a hook. `backend` may be filled in
 * even if they fail. */
bool backend_open_library(const char *folder, Backend *backend, GError **error);
bool backend_open_program(const char *folder, Backend *backend, GError **error);

static inline void backend_clear(Backend *backend)
{
    if (backend->ops)
        backend->ops->free(backend->self);
    g_free(backend->top);
    g_free(backend->common_folder);
    *backend = (Backend){0};
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Backend, backend_clear)
