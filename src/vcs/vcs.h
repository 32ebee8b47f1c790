/* The git checkout that a registry lives in. Every function takes NULL, for "no checkout". */
#pragma once

#include "base/error.h"

typedef struct Vcs Vcs;

/* NULL only if `folder` is in no repository. */
Vcs *vcs_open(const char *folder);
/* The one that git runs a hook for, with the index that is being committed. */
Vcs *vcs_open_for_hook(GError **error);
/* Adds an owner, who calls vcs_free() too. */
Vcs *vcs_share(Vcs *vcs);
void vcs_free(Vcs *vcs);

/* Why the repository cannot be read, or NULL. With a fault, the other functions answer nothing. */
const char *vcs_fault(Vcs *vcs);
bool vcs_is_shallow(Vcs *vcs);

/* NULL in a bare repository. */
const char *vcs_top_folder(Vcs *vcs);
/* From the top of the checkout, behind any symlink; NULL for a file outside it. */
char *vcs_path_of(Vcs *vcs, const char *path);
/* The full id of the commit that `revision` names, or NULL. */
char *vcs_resolve(Vcs *vcs, const char *revision);
/* The branch that `revision` ("HEAD" too) names, without its remote; NULL if it names none. */
char *vcs_branch_of(Vcs *vcs, const char *revision);
/* Whether it is the checked-out branch or the default one: origin's HEAD, or without that, main or master. */
bool vcs_is_current_or_default(Vcs *vcs, const char *branch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vcs, vcs_free)
