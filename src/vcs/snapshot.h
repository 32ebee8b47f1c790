/* The files as they are staged, or as a commit has them. */
#pragma once

#include "base/sources.h"
#include "vcs/work_tree.h"

typedef struct Snapshot Snapshot;

Snapshot *snapshot_of_index(Vcs *vcs, GError **error);
Snapshot *snapshot_of_head(Vcs *vcs, GError **error);
/* Reading a file whose text a partial clone lacks is an error, although the origin `has` the file. */
Snapshot *snapshot_of_tree(Vcs *vcs, const ObjectId *tree, GError **error);
void snapshot_free(Snapshot *snapshot);

/* Files that git ignores, that are in a submodule or that lie outside the checkout come from the disk. */
Origin snapshot_origin(Snapshot *snapshot);
/* Whether a file could not be read because this clone lacks its text. */
bool snapshot_met_a_gap(const Snapshot *snapshot);

/* The code as it would be on the disk if that had just what the snapshot has. */
WorkTree snapshot_as_work_tree(const Snapshot *snapshot);

typedef struct {
    /* Returns whether its lines are wanted. The path starts at the top of the checkout. */
    bool (*file)(void *data, const char *path);
    /* An added or removed line, or the heading of a hunk. */
    void (*line)(void *data, const char *text, size_t length);
    void *data;
} ChangeVisitor;

/* What a snapshot of the index has otherwise than HEAD. */
void snapshot_visit_changes(const Snapshot *snapshot, const ChangeVisitor *visitor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)
