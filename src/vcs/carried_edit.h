/* An edit of a file in the work tree, carried over to that file as HEAD and the index have it. */
#pragma once

#include "base/replace.h"
#include "vcs/git_command.h"

typedef struct {
    char *mode;
    char *old_id, *new_id; /* of blobs, which are stored; NULL where the file is absent */
} BlobChange;

typedef struct {
    char *path;
    BlobChange committed, staged;
    bool is_assumed_unchanged, skips_work_tree;
} CarriedEdit;

/* Fails unless both HEAD and the index have the file, without a conflict. */
bool carried_edit_check(const GitCommand *git, const char *head, const char *path, GError **error);
/* Fails for the same, or if the edit overlaps the user's. */
CarriedEdit *carried_edit_new(const GitCommand *git, const char *head, const Replacement *edit,
                              GError **error);
void carried_edit_free(CarriedEdit *edit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CarriedEdit, carried_edit_free)
