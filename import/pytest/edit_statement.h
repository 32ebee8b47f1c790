/* Deletes a statement, and every branch and loop that has nothing else in it. */
#pragma once

#include "import/pytest/edit_text.h"

void statement_delete(MarkEditor *editor, const PyNode *statement);
