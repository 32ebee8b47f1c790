/* The code on the disk, named as git would name it. Reading it writes nothing to the repository. A file that
 * has entries lifted counts with its real text. */
#pragma once

#include "model/history/code.h"
#include "vcs/vcs.h"

typedef struct {
    /* The id that the tree would have if every change to a tracked file, staged or not, were committed. Empty
     * if it cannot be known, as when a changed file would pass through a filter program. */
    ObjectId tree;
    GArray *changes; /* of FileChange against HEAD, sorted by path */
} WorkTree;

/* False if it cannot be read: then the tree is empty, and there are no changes. Clear `work_tree` either way.
 */
bool vcs_read_work_tree(Vcs *vcs, WorkTree *work_tree);
void work_tree_clear(WorkTree *work_tree);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WorkTree, work_tree_clear)
