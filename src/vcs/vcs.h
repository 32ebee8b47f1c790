/* The git checkout that a registry lives in. Every function takes NULL, for "no checkout". */
#pragma once

#include "base/error.h"

typedef struct Vcs Vcs;

/* NULL if `folder` is in no repository that libgit2 can read. */
Vcs *vcs_open(const char *folder);
void vcs_free(Vcs *vcs);

/* NULL in a bare repository. */
const char *vcs_top_folder(Vcs *vcs);
/* The full id of the commit that `revision` names, or NULL. */
char *vcs_resolve(Vcs *vcs, const char *revision);
/* The branch that `revision` ("HEAD" too) names, without its remote; NULL if it names none. */
char *vcs_branch_of(Vcs *vcs, const char *revision);
/* Whether a tracked file has uncommitted changes. */
bool vcs_is_dirty(Vcs *vcs);
/* Whether a run made on this commit and branch (either may be NULL) says nothing about HEAD. */
bool vcs_is_foreign(Vcs *vcs, const char *commit, const char *branch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vcs, vcs_free)
