/* An `except` that only raises again since its skip is gone, and the `as e` that only the skip read. */
#pragma once

#include "import/pytest/edit_text.h"

/* Tells whether the statement is such a handler. If it can claim the place, it tidies it. */
bool leftovers_delete_handler(MarkEditor *editor, const PyNode *statement);
