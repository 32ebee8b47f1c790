#include "model/history/code.h"

#include <stdlib.h>

ObjectId object_id_from(const char *hex)
{
    ObjectId id = {0};
    if (hex)
        g_strlcpy(id.hex, hex, sizeof id.hex);
    return id;
}

static void file_change_clear(void *change)
{
    g_free(((FileChange *)change)->path);
}

GArray *file_changes_new(void)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(FileChange));
    g_array_set_clear_func(changes, file_change_clear);
    return changes;
}

void file_changes_add(GArray *changes, const char *path, const ObjectId *blob)
{
    FileChange change = {.path = g_strdup(path), .blob = *blob};
    g_array_append_val(changes, change);
}

static int compare_path_with_change(const void *path, const void *change)
{
    return strcmp(path, ((const FileChange *)change)->path);
}

const FileChange *file_changes_find(const GArray *changes, const char *path)
{
    if (!changes->len)
        return NULL;
    return bsearch(path, changes->data, changes->len, sizeof(FileChange), compare_path_with_change);
}
