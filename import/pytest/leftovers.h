/* Deletes what only the deleted marks needed. What was unused before stays. */
#pragma once

#include "import/pytest/edit_text.h"

bool leftovers_delete(MarkEditor *editor, GError **error);
