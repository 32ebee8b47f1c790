/* Methods that were there only to put a mark on an inherited test. */
#pragma once

#include "import/pytest/edit_text.h"

/* Deletes the first of them, and tells whether there was one. */
bool leftovers_delete_overrides(MarkEditor *editor);
