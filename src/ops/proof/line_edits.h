/* Recognises an edit to a file after other edits were merged into that file. */
#pragma once

#include "vcs/objects.h"

/* Whether `later` has gained every line that `after` added to `before`, and lost every one that it removed.
 * False if git lacks one of the three, or if that cannot tell. */
bool line_edits_are_in(Vcs *vcs, const ObjectId *before, const ObjectId *after, const ObjectId *later);
