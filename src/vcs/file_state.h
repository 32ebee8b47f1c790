/* A file as a tree, the index or the disk has it. */
#pragma once

#include "model/history/code.h"

/* git's own numbers. */
typedef enum {
    MODE_ABSENT = 0,
    MODE_FOLDER = 0040000,
    MODE_FILE = 0100644,
    MODE_PROGRAM = 0100755,
    MODE_LINK = 0120000,
    MODE_SUBMODULE = 0160000,
} FileMode;

typedef struct {
    char *path;
    FileMode mode;
    ObjectId id;
} FileState;

/* An array of FileState that frees their paths. */
GArray *file_states_new(void);
/* `id` is ignored for an absent file. */
void file_states_add(GArray *states, const char *path, FileMode mode, const ObjectId *id);
void file_states_sort(GArray *states);
/* `states` must be sorted. NULL if the path is not among them. */
const FileState *file_states_find(GArray *states, const char *path);
/* Of FileChange. */
GArray *file_states_to_changes(const GArray *states);

static inline FileState *file_states_at(const GArray *states, guint index)
{
    return &g_array_index(states, FileState, index);
}

static inline bool file_state_equal(const FileState *a, const FileState *b)
{
    return a->mode == b->mode && object_id_equal(&a->id, &b->id);
}
