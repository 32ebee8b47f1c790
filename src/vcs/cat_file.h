/* Reads objects through one `git cat-file --batch` that keeps running. */
#pragma once

#include "model/history/code.h"
#include "vcs/git_command.h"

typedef struct CatFile CatFile;

typedef struct {
    ObjectId id;
    char type[8]; /* "commit", "tree", "blob" or "tag" */
} ObjectHeader;

/* It borrows `git`. */
CatFile *cat_file_new(const GitCommand *git);
void cat_file_free(CatFile *reader);
/* `name` is an id or a revision. NULL if git has no such object. */
GBytes *cat_file_read(CatFile *reader, const char *name, ObjectHeader *header);
