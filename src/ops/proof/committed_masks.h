/* The entries that were in place for a run that did not record them, from the registry at its commit. */
#pragma once

#include "model/history/run.h"
#include "ops/proof/registry_files.h"

typedef struct CommittedMasks CommittedMasks;

/* `vcs` may be NULL. */
CommittedMasks *committed_masks_new(Vcs *vcs, const LoadedRegistry *loaded);
void committed_masks_free(CommittedMasks *masks);

/* Gives a list of mask_list.h, or NULL if git cannot tell. Ask for the newest runs first: after many
 * different registries it loads no more. */
GBytes *committed_masks_find(CommittedMasks *masks, const Run *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommittedMasks, committed_masks_free)
