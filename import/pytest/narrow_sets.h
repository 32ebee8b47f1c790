/* Writes a mark onto parameter sets. */
#pragma once

#include "import/pytest/edit_text.h"

/* `sets` are items of the list in the call of `parametrize`. Changes nothing if it fails. */
bool sets_add_mark(MarkEditor *editor, const PyNode *call, const GPtrArray *sets, const PyNode *mark,
                   GError **error);
