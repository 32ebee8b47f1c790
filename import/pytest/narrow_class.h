/* Moves a class's mark onto its methods. */
#pragma once

#include "import/pytest/edit_text.h"
#include "model/edit/edit.h"

/* Changes nothing if it fails. */
bool narrow_class(MarkEditor *editor, const PyNode *mark, const Narrowing *narrowing, GError **error);
