/* How code is identified: by git's object ids. */
#pragma once

#include "base/json.h"

/* SHA-1 or SHA-256, in lower case. Empty for none. */
typedef struct {
    char hex[65];
} ObjectId;

/* NULL gives the empty id. */
ObjectId object_id_from(const char *hex);

/* Whether the text is a commit's id, or enough of its start, and not a word such as HEAD. */
bool text_is_commit_id(const char *text);

static inline bool object_id_is_set(const ObjectId *id)
{
    return id->hex[0] != '\0';
}

static inline bool object_id_equal(const ObjectId *a, const ObjectId *b)
{
    return g_str_equal(a->hex, b->hex);
}

/* A file that differs between two states of a checkout. */
typedef struct {
    char *path;    /* from the top of the checkout */
    ObjectId blob; /* what it holds in the later state; a commit for a submodule; empty if it is deleted */
} FileChange;

/* An array of FileChange that frees their paths. */
GArray *file_changes_new(void);
void file_changes_add(GArray *changes, const char *path, const ObjectId *blob);
/* In changes that are sorted by path. NULL if the file is not among them. */
const FileChange *file_changes_find(const GArray *changes, const char *path);
/* As pairs of a path and a blob. */
Json *file_changes_to_json(const GArray *changes);
GArray *file_changes_from_json(Json *pairs);
