/* Doubts the strings of a Python variable that later code may throw away, or that unread code also uses. */
#pragma once

#include "import/described/list_scan.h"
#include "import/described/python_guards.h"

/* The strings that an assignment or a call puts into a variable. */
typedef struct {
    const PyUse *use;
    StringRange strings;
} PyFilling;

/* `fillings` are all those of the variable `name`. */
void python_doubt_replaced(ListScan *scan, PyGuards *guards, const char *name, const GArray *fillings);

/* What the code that was passed over may make more entries from. Deleting such a string would free those. */
typedef struct PyMentions PyMentions;

PyMentions *python_mentions_new(const PyTree *tree);
void python_mentions_free(PyMentions *mentions);
void python_mentions_add_code(PyMentions *mentions, const PyNode *code, const PyGuard *guard);
void python_mentions_add_variable(PyMentions *mentions, const char *dotted_name, StringRange strings);
void python_mentions_doubt(const PyMentions *mentions, ListScan *scan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PyMentions, python_mentions_free)
