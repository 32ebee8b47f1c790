/* Follows the assignments and the methods that fill a Python variable. */
#pragma once

#include "import/described/python_values.h"

/* All that the file puts into a variable. False if it has none of that name. */
bool python_read_variable(PyListReader *reader, const char *name, const Site *around);

/* The variable that a target such as `a.b` or `a.b["key"]` changes, or NULL. */
char *python_variable_of(const PyNode *target);
