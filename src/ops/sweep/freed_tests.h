/* The tests that an edit frees on this machine. */
#pragma once

#include "ops/verify/standing_masks.h"

typedef struct {
    Edit *edit;
    GArray *tests; /* their numbers, in order */
    GArray *kept;  /* of a line that is narrowed, those of its other tests that can run here */
} FreeingEdit;

/* Gives a FreeingEdit for each edit that is not refused. It refuses those whose tests cannot run here, or are
 * not among `selected_ids`, which may be NULL for all. */
GPtrArray *freeing_edits_new(const TestBed *bed, const Proposal *proposal, GHashTable *selected_ids);
/* Those that are not refused by now. They are lent. */
GPtrArray *freeing_edits_left(const GPtrArray *edits);
/* Whether it narrows a plain line, in a spelling that the harness may not know. */
bool freeing_edit_writes_lines(const FreeingEdit *freeing);
bool freeing_edit_frees(const FreeingEdit *edit, guint32 test);

/* Maps the entry of each of these FreeingEdits to it. */
GHashTable *freeing_edits_by_entry(const GPtrArray *edits);
/* The masks that stay on a test when the edits in such a table are made. */
GPtrArray *freeing_edits_leave(GHashTable *by_entry, const StandingMasks *masks, guint32 test);
/* Refuses each edit of which a test stays under another skip or expected failure. */
void freeing_edits_refuse_hidden(const TestBed *bed, const GPtrArray *edits, const StandingMasks *masks);
