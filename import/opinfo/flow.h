/* Follows values through a Python file's variables, parameters and functions. The order of statements is
 * ignored, so a name stands for all that it is ever given. */
#pragma once

#include "import/syntax/python.h"

typedef struct {
    const PyTree *tree;
    GPtrArray *calls;
    GPtrArray *unparsed;     /* the nodes for which py_unparsed_source() has text */
    GHashTable *parents;     /* by node */
    GHashTable *definitions; /* by name */
    GHashTable *reads;       /* by name */
} Flow;

/* An expression, as it is met on one way through the file. */
typedef struct {
    const PyNode *node;   /* NULL for the default of a parameter */
    const PyNode *caller; /* the call that runs the function which it is in; NULL for any */
    bool is_guarded;      /* the way leads through an `if` or a loop */
} FlowValue;

/* The tree is from python_parse_deeply(). */
Flow *flow_new(const PyTree *tree);
void flow_free(Flow *flow);

const PyNode *flow_parent(const Flow *flow, const PyNode *node);
/* The function that the node is in, or NULL. */
const PyNode *flow_function_of(const Flow *flow, const PyNode *node);
/* Appends the calls of a function. False if there may be others. */
bool flow_find_callers(const Flow *flow, const PyNode *function, GPtrArray *calls);
/* Appends the FlowValues that a name, or a call of one of the file's functions, may give. False if there may
 * be others. */
bool flow_find_origins(const Flow *flow, FlowValue value, GArray *origins);
/* Appends the texts of a string, an f-string with one field, or a name for them. False if there may be
 * others.
 */
bool flow_find_texts(const Flow *flow, FlowValue value, GPtrArray *texts);
/* Whether what this name stands for is also read by a name that is not in the set `seen`. */
bool flow_is_read_elsewhere(const Flow *flow, const PyNode *name, GHashTable *seen);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)
