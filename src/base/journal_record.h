/* What a journal knows of changed files: both texts of each. It is on the disk before a file is touched. */
#pragma once

#include "base/journal_folder.h"
#include "base/replace.h"

#define RECORD_OF_LIFT "lift.json"     /* files that are patched for the time of a run */
#define RECORD_OF_WRITE "write.json"   /* files that an edit is replacing */
#define RECORD_OF_EDITED "edited.json" /* files that someone edited before they could be put back */

/* The endings of a file's copies in the journal's folder. */
#define REAL_COPY "real"
#define PATCHED_COPY "patched"
#define LINKED_COPY "link"

typedef struct {
    char *path;           /* absolute, and without symlinks */
    char *real, *patched; /* NULL where the file is absent */
    bool is_foreign;      /* it lies where this record has no right to write */
} RecordedFile;

/* A record is an array of RecordedFile, sorted by path. */
GPtrArray *record_new(void);
RecordedFile *record_add(GPtrArray *record, const char *path, const char *real, const char *patched);
/* Fails if a file is not its `old_text`. */
GPtrArray *record_of_replacements(const Replacement *files, guint count, GError **error);
/* An edit of one file is whole, whether it was made or not, and so is never undone. */
bool record_is_whole_edit(const char *name, const GPtrArray *record);
/* NULL if it lacks the file. `path` may have any form. */
const RecordedFile *record_find(const GPtrArray *record, const char *path);
char *record_name_copy(const JournalFolder *folder, const RecordedFile *file, const char *ending);
char *record_locate_copy(const JournalFolder *folder, const RecordedFile *file, const char *ending);

/* Empty if there is none. */
GPtrArray *record_load(const JournalFolder *folder, const char *name, GError **error);
/* An empty one is removed. */
bool record_save(const JournalFolder *folder, const char *name, const GPtrArray *record, GError **error);
