/* What the pre-commit hook has to say about the staged registry and the staged change. It runs no test. */
#pragma once

#include "model/judge/mentions.h"
#include "ops/project.h"
#include "vcs/snapshot.h"

typedef struct {
    char *excuse;                         /* why nothing was judged, or NULL */
    char *invalid;                        /* why the commit would break the registry, or NULL */
    char *lifted;                         /* why it would hold a list with entries lifted, or NULL */
    GPtrArray *stale, *expired, *passing; /* of Assessment */
    GPtrArray *doubted;                   /* likewise: they pass, but that does not answer their reason */
    GPtrArray *touched;                   /* of MaskedOp */

    Vcs *vcs;
    Snapshot *staged;
    Project *project;
    Judgement *judgement;
    Mentions *mentions;
} Review;

Review *hook_review(const char *registry_path, const char *db_path);
void review_free(Review *review);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Review, review_free)
