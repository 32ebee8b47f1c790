/* Reads objects through one `git cat-file --batch` that keeps running. */
#pragma once

#include "model/history/code.h"
#include "vcs/git_command.h"

typedef struct CatFile CatFile;

typedef struct {
    ObjectId id;
    char type[8]; /* "commit", "tree", "blob" or "tag" */
    guint64 size;
} ObjectHeader;

/* It borrows `git`. */
CatFile *cat_file_new(const GitCommand *git);
void cat_file_free(CatFile *reader);
/* `name` is an id or a revision. NULL if git has no such object. */
GBytes *cat_file_read(CatFile *reader, const char *name, ObjectHeader *header);
/* The same, but of a larger object it gives only the header. */
GBytes *cat_file_read_at_most(CatFile *reader, const char *name, guint64 most_bytes, ObjectHeader *header);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CatFile, cat_file_free)
