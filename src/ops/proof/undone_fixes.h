/* A failure returns when its fix is undone, although no run has shown that yet. */
#pragma once

#include "model/history/ancestry.h"
#include "ops/proof/commit_graph.h"

typedef struct UndoneFixes UndoneFixes;

/* Call it before the revisions are numbered: it asks for those of reverts. */
UndoneFixes *undone_fixes_new(CommitGraph *graph, GHashTable *roles);
void undone_fixes_free(UndoneFixes *fixes);

/* The code of three runs. Any is NULL where git could not place the run, and the first if there is no
 * failure. */
typedef struct {
    const Commit *failure, *first_pass, *pass;
    const Commit *arrival;   /* the commit that brought the first pass's code to HEAD's line */
    gint64 unplaced_pass_at; /* for a pass that names no commit: when it ran */
} FixSpan;

/* See Lineage.fix_was_undone. */
bool undone_fixes_concern(UndoneFixes *fixes, const Ancestry *ancestry, const FixSpan *span);
