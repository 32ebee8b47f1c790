/* The names that parameters, imports and assignments bind. The tree has no nodes for most of them. */
#pragma once

#include "import/pytest/edit_file.h"

/* Of Span: each parameter with its stars, annotation and default. */
GArray *function_parameters(const ParsedFile *file, const PyNode *function);
/* Empty if there is none of that name. */
Span function_find_parameter(const ParsedFile *file, const PyNode *function, const char *name);
/* Whether the name is surely a variable of the function's own. */
bool function_binds(const ParsedFile *file, const PyNode *function, const char *name);

typedef struct {
    Span span; /* of `a.b` or `a as c` */
    Span name; /* the one that it binds */
} ImportClause;

bool statement_is_import(const ParsedFile *file, const PyNode *statement);
GArray *statement_import_clauses(const ParsedFile *file, const PyNode *statement);
/* The `x` of `x = …`; NULL for any other statement. */
const char *statement_assigned_name(const PyNode *statement);
/* Whether it assigns, imports or defines the name. */
bool statement_binds(const ParsedFile *file, const PyNode *statement, const char *name);
/* The last such statement directly in the block, or NULL. */
const PyNode *block_find_binding(const ParsedFile *file, const PyNode *block, const char *name);
