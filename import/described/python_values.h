/* Finds the strings in a Python value, through the displays, operators and variables that make it up. */
#pragma once

#include "import/described/python_changes.h"
#include "import/described/python_holders.h"

typedef struct PyListReader PyListReader;

struct PyListReader {
    ListScan *scan;
    PyUses *uses;
    PyGuards *guards;
    PyHolders holders;
    GHashTable *open_variables; /* those that are being read */
    PyMentions *mentions;
    const PyGuard *guard;  /* of the call or the assignment that is being read */
    bool needs_collection; /* so a lone string would be joined with another, or taken apart */
    /* A value may name a variable, whose values are then read in turn. */
    bool (*read_variable)(PyListReader *reader, const char *name, const Site *around);
};

/* Each adds strings under a site that is like `around`. What it cannot read is passed over. */
void python_read_collection(PyListReader *reader, const PyNode *node, const Site *around);
/* The first argument of the call, as one string or many. */
void python_read_call(PyListReader *reader, const PyUse *use, const Site *around);
/* As python_read_collection(), but a lone string will not do. */
void python_read_items(PyListReader *reader, const PyNode *node, const Site *around);

/* The site for what a dict has under this key. */
Site *python_site_under_key(const PyListReader *reader, const PyNode *key, const Site *around);
/* Reports the code as not understood. `why` follows its source. */
void python_pass_over(const PyListReader *reader, const PyNode *node, const Site *site, const char *why);
/* Its source, cut short for a message. */
char *python_quote_code(const PyListReader *reader, const PyNode *node);
