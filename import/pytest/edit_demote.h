/* Turns a skip into an expected failure, which is strict. */
#pragma once

#include "import/pytest/edit_text.h"
#include "model/match/source_mark.h"

/* Changes nothing if it fails. */
bool mark_demote(MarkEditor *editor, const PyNode *mark, MarkForm form, GError **error);

/* "skip" for `pytest.mark.skip(…)` or `mark.skip`. NULL if the node is not written like a mark of pytest. */
const char *mark_pytest_name(const PyNode *mark);
