#include "vcs/file_state.h"

static void file_state_clear(void *state)
{
    g_free(((FileState *)state)->path);
}

GArray *file_states_new(void)
{
    GArray *states = g_array_new(FALSE, FALSE, sizeof(FileState));
    g_array_set_clear_func(states, file_state_clear);
    return states;
}

void file_states_add(GArray *states, const char *path, FileMode mode, const ObjectId *id)
{
    FileState state = {.path = g_strdup(path), .mode = mode};
    if (mode != MODE_ABSENT)
        state.id = *id;
    g_array_append_val(states, state);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const FileState *)a)->path, ((const FileState *)b)->path);
}

void file_states_sort(GArray *states)
{
    g_array_sort(states, compare_paths);
}

const FileState *file_states_find(GArray *states, const char *path)
{
    FileState wanted = {.path = (char *)path};
    guint index;
    if (!g_array_binary_search(states, &wanted, compare_paths, &index))
        return NULL;
    return file_states_at(states, index);
}

GArray *file_states_to_changes(const GArray *states)
{
    GArray *changes = file_changes_new();
    for (guint i = 0; i < states->len; i++)
        file_changes_add(changes, file_states_at(states, i)->path, &file_states_at(states, i)->id);
    return changes;
}
