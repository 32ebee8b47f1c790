/* Edits turned into new texts for their files, checked, and not yet written. */
#pragma once

#include "model/edit/edit.h"
#include "ops/project.h"

typedef struct {
    char *path, *before, *after;
    bool is_folder; /* then the texts are those of base/folder_text.h */
} Rewrite;

typedef struct {
    GPtrArray *edits; /* those with a refusal are not made */
    guint made;
    GArray *rewrites;
    char *patch;
} Proposal;

GPtrArray *edits_new(void);
/* For NarrowRules.can_say. */
bool proposal_can_say(const Entry *entry, const Condition *when, void *project);

/* Takes the edits. One that its format cannot say, or whose result is not just what is meant, gets a refusal.
 */
Proposal *proposal_new(Project *project, GPtrArray *edits, GError **error);
/* The registry as it would be if the file held `text`. */
Registry *proposal_load_with(Project *project, const char *path, const char *text, GError **error);
/* Takes the edits, which the caller has made into the file's new `text`, and has checked. */
Proposal *proposal_of_text(Project *project, GPtrArray *edits, const char *path, const char *text,
                           GError **error);
/* Makes the texts again, after more edits were refused. */
bool proposal_update(Project *project, Proposal *proposal, GError **error);
void proposal_free(Proposal *proposal);
/* Of a proposal's edits: whether their entries are written in one place, so that one cannot go alone. */
bool edits_share_place(const Edit *a, const Edit *b);
/* For some of a proposal's edits, in their order. */
GArray *rewrites_of_edits(Project *project, const GPtrArray *edits, GError **error);

/* Adds the rewrite to an array of replacements_new(), as it is for a file that is called `path`. A folder
 * adds one for each file that comes or goes. */
void rewrite_add_replacements(const Rewrite *rewrite, const char *path, GArray *replacements);
char *rewrites_patch(Project *project, const GArray *rewrites, bool undo, GError **error);
bool rewrites_are_current(const GArray *rewrites, bool undo, GError **error);
/* Replaces every file, or none: not if one has changed since it was read. With `undo`, the other way. */
bool rewrites_apply(const GArray *rewrites, bool undo, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proposal, proposal_free)
