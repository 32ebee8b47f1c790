/* What the files of this folder share. */
#pragma once

#include "vcs/vcs.h"

#include <git2.h>

struct Vcs {
    git_repository *repository;
    GHashTable *ancestry;   /* commit -> Truth */
    GHashTable *below_head; /* in a shallow clone, once needed */
};

/* NULL if there is no commit yet. */
git_tree *vcs_head_tree(Vcs *vcs);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
