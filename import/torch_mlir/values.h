/* The variables of the modules that are read, and the values of expressions and of imported names. */
#pragma once

#include "base/sources.h"
#include "import/torch_mlir/members.h"

typedef enum { ROLE_XFAIL, ROLE_CRASHING, ROLE_PASS, ROLE_NONE } Role;

typedef struct {
    const char *name; /* interned */
    Role role;
    char *config;        /* NULL for ROLE_NONE */
    GArray *members;     /* NULL while an import has not been followed */
    const PyNode *first; /* what first gave it a value */
    const PyNode *last;  /* the last statement that changed it, or NULL if that is under an `if` */
    const char *module;  /* that it is imported from, or NULL */
    guint object;        /* variables that may be the same Python object have the same number */
} Variable;

typedef struct Sets Sets;

typedef struct {
    Sets *sets;
    const char *path; /* interned */
    PyTree *tree;
    GPtrArray *variables;
    GHashTable *by_name;
} Module;

struct Sets {
    Sources *sources;   /* NULL if imports are not followed */
    GPtrArray *modules; /* the list itself comes first */
    GPtrArray *terms;
    GPtrArray *config_sets; /* the list's variables that have a role */
    guint objects, import_depth;
    size_t steps;
    /* Runs the statements of a module that an expression imports from. */
    Module *(*run_module)(Sets *sets, const char *path, const char *text, GError **error);
};

/* NULL if there is none. Follows its import. */
Variable *module_lookup(Module *module, const char *name);
/* The value of an expression in a statement about `set`. */
GArray *module_evaluate(Module *module, const char *set, const PyNode *node);
/* Applies `|`, `-` or a method that means one of them; NULL for any other operation. */
GArray *module_operate(Module *module, const char *operation, const GArray *a, const GArray *b);
/* A set of unknown names. `why` may be NULL. */
GArray *module_unread(Module *module, const char *set, const PyNode *node, const char *why);
