/* The parameter sets of `parametrize`, with and without `pytest.param` around them. */
#pragma once

#include "import/pytest/edit_text.h"

/* How pytest reads a set that is not a `pytest.param`. */
typedef enum { SETS_UNKNOWN, SETS_ARE_VALUES, SETS_ARE_TUPLES } SetShape;

bool parametrize_is_call(const PyNode *node);
SetShape parametrize_shape(const PyNode *call);
/* NULL if the names are not written out. */
char *parametrize_first_name(const PyNode *call);

/* Deletes the keyword `marks=…`, and the `pytest.param` that was there only for it. */
void parameters_delete_marks(MarkEditor *editor, const PyNode *keyword);
