/* The condition under which a piece of a Python list is run. */
#pragma once

#include "import/described/python_uses.h"
#include "model/match/condition.h"
#include "model/match/description.h"

typedef struct PyGuards PyGuards;

PyGuards *python_guards_new(PyUses *uses, const Description *description);
void python_guards_free(PyGuards *guards);

/* These give formulas. Code in a function runs where the file calls it, or always if the file does not. */
Condition *python_guards_formula(PyGuards *guards, const PyGuard *guard);
Condition *python_guards_formula_of_test(const PyGuards *guards, const PyNode *test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PyGuards, python_guards_free)
