/* Imports, variables, aliases and `request` parameters that nothing reads any more. */
#pragma once

#include "import/pytest/edit_text.h"
#include "import/pytest/leftovers_reads.h"

typedef struct {
    MarkEditor *editor;
    const NameReads *before, *now;
} LeftoverSearch;

/* Tells whether the statement binds such a name. If it can claim the place, it deletes one. */
bool leftovers_delete_names(const LeftoverSearch *search, const PyNode *statement);
