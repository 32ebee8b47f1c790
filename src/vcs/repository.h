/* What the files of this folder share. */
#pragma once

#include "vcs/backend.h"

struct Vcs {
    grefcount owners;
    char *fault;
    Backend backend;
    GHashTable *own_branches; /* the current and the default one, once needed */
    GHashTable *edges;        /* the ids of the commits at which a shallow clone ends */
    GHashTable *tree_indexes; /* by id, for the big ones among `trees`: each name -> where its entry starts */
    GHashTable *trees;        /* by id: those that were searched lately */
};

static inline bool vcs_is_readable(const struct Vcs *vcs)
{
    return vcs && !vcs->fault;
}

/* NULL if git lacks it. */
static inline GBytes *vcs_read_object(struct Vcs *vcs, const ObjectId *id, ObjectType type)
{
    if (!vcs_is_readable(vcs) || !object_id_is_set(id))
        return NULL;
    return vcs->backend.ops->read_object(vcs->backend.self, id, type);
}
