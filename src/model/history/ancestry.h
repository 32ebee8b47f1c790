/* Which states of the code contain which. Only those that runs stand on are revisions here. */
#pragma once

#include "model/history/standing.h"

typedef struct Ancestry Ancestry;

Ancestry *ancestry_new(void);
void ancestry_free(Ancestry *ancestry);

/* Adds a revision that contains these, which may be 0, and all that they contain. Its number is higher than
 * theirs. */
Revision ancestry_add(Ancestry *ancestry, const Revision *parents, guint count);
/* A revision contains itself. Nothing contains 0, and 0 contains nothing. */
bool ancestry_contains(const Ancestry *ancestry, Revision newer, Revision older);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ancestry, ancestry_free)
