/* What git would make of the files that have entries lifted, if they had their real texts. */
#pragma once

#include "vcs/file_state.h"
#include "vcs/vcs.h"

/* `states` has a FileState for each file that may differ from the tree `head`; of two, the later holds. The
 * first `staged_count` are the index's. Adds one for each tracked file that is lifted. Its id is empty if it
 * cannot be known. */
void lifted_files_add_real(Vcs *vcs, const ObjectId *head, GArray *states, guint staged_count);
