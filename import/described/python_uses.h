/* Every assignment and call of a Python file, with what it stands in and under. */
#pragma once

#include "import/pytest/names.h"

typedef struct PyGuard PyGuard;

/* One thing that decides whether the code under it runs. Only one of the fields after `outer` is set. */
struct PyGuard {
    const PyGuard *outer;
    const PyNode *test; /* of an `if` */
    bool is_negated;
    const char *unknown;  /* the heading of something else that may pass it over */
    const char *function; /* it runs when this is called */
    bool is_class;
    const char *loop_variable;
    const PyNode *iterable;
};

/* An item of a block, of brackets or of a definition's decorators. */
typedef struct {
    const PyNode *container; /* NULL if it is none */
    guint index;
    bool is_decorator;
} PyHome;

typedef struct {
    const PyNode *node;
    const PyGuard *guard; /* NULL for none */
    const PyNode *chain;  /* of a call: the last one of a.b().c(), which may be itself */
    PyHome home;          /* of the statement, or of that last call */
} PyUse;

typedef struct {
    Names names;
    GArray *assignments; /* of PyUse */
    GArray *calls;
    GArray *unparsed; /* of the PY_OTHER nodes */
    GPtrArray *guards;
} PyUses;

PyUses *python_uses_find(PyTree *tree);
/* Frees the tree too. */
void python_uses_free(PyUses *uses);

/* The call that `call` is a method of, or NULL. */
const PyNode *py_chained_call(const PyNode *call);
