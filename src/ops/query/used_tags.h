/* Which tags a project uses, so that a new run can carry them too. */
#pragma once

#include "ops/project.h"

/* For each tag of the stored runs but the policy's labels, its newest values, newest first. Empty if the
 * history cannot be read: tests must still run, and the next command that needs it says what is wrong. */
Facets *used_tags_of_history(const Project *project);
/* The set of facets that entries or `policy.supported` name. It lends the registry's strings. */
GHashTable *used_tags_of_registry(const Registry *registry);
