/* Finds the strings in a Python value, through the displays, operators and variables that make it up. */
#pragma once

#include "import/described/python_guards.h"
#include "import/described/python_holders.h"

typedef struct {
    ListScan *scan;
    PyUses *uses;
    PyGuards *guards;
    PyHolders holders;
    GHashTable *open_variables; /* those that are being read */
} PyListReader;

/* Each adds strings under a site that is like `around`. What it cannot read is passed over. */
void python_read_collection(PyListReader *reader, const PyNode *node, const Site *around);
/* The first argument of the call, as one string or many. */
void python_read_call(PyListReader *reader, const PyUse *call, const Site *around);
/* All that the file puts into a variable. False if it has none of that name. */
bool python_read_variable(PyListReader *reader, const char *name, const Site *around);

/* The variable that a target such as `a.b` or `a.b["key"]` changes, or NULL. */
char *python_variable_of(const PyNode *target);
