/* Moves a mark onto those of its tests that still need it. */
#pragma once

#include "import/pytest/edit_text.h"
#include "model/edit/edit.h"

/* Changes nothing if it fails. */
bool mark_narrow(MarkEditor *editor, const PyNode *mark, const Edit *edit, GError **error);
