/* Takes one mark out of the source. What that leaves unused elsewhere is for leftovers.h. */
#pragma once

#include "import/pytest/edit_text.h"

/* `mark` is an expression or a statement, as in MarkForm. Each changes nothing if it fails. */
bool mark_remove(MarkEditor *editor, const PyNode *mark, GError **error);
bool mark_remove_call(MarkEditor *editor, const PyNode *statement, GError **error);
