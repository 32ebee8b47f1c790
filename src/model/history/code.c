#include "model/history/code.h"

#include "base/text.h"

#include <stdlib.h>

ObjectId object_id_from(const char *hex)
{
    ObjectId id = {0};
    if (hex)
        g_strlcpy(id.hex, hex, sizeof id.hex);
    return id;
}

bool text_is_commit_id(const char *text)
{
    enum { SHORTEST_COMMIT_ID = 7 };
    return strlen(text) >= SHORTEST_COMMIT_ID && !text[strspn(text, "0123456789abcdefABCDEF")];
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

Json *file_changes_to_json(const GArray *changes)
{
    Json *pairs = json_object_new_array();
    for (guint i = 0; i < changes->len; i++) {
        const FileChange *change = &g_array_index(changes, FileChange, i);
        Json *pair = json_object_new_array();
        json_object_array_add(pair, json_object_new_string(change->path));
        json_object_array_add(pair, json_object_new_string(change->blob.hex));
        json_object_array_add(pairs, pair);
    }
    return pairs;
}

GArray *file_changes_from_json(Json *pairs)
{
    GArray *changes = file_changes_new();
    for (size_t i = 0; i < json_length(pairs); i++) {
        Json *pair = json_at(pairs, i);
        ObjectId blob = object_id_from(json_text(json_at(pair, 1)));
        file_changes_add(changes, text_or(json_text(json_at(pair, 0)), ""), &blob);
    }
    return changes;
}
