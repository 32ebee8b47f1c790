/* Line breaks that only a mark's length called for. A project's formatter would take them out. */
#pragma once

#include "import/pytest/edit_text.h"

void leftovers_join_lines(MarkEditor *editor);
