/* Finds a file's ops, and which of them get each DecorateInfo or plain decorator. */
#pragma once

#include "import/opinfo/flow.h"

typedef struct {
    const PyNode *node;  /* a DecorateInfo call, or any other item of `skips` or `decorators` */
    GPtrArray *ops;      /* each with its variant, as the names of tests have it */
    GPtrArray *sure_ops; /* those that get it whatever an `if` decides */
    bool has_unknown_op;
} Decoration;

typedef struct {
    PyTree *tree;
    Flow *flow;
    GTree *ops;             /* a name as above -> its call, or NULL if that makes other ops too */
    GPtrArray *decorations; /* in the order of the file */
} OpScan;

OpScan *op_scan_new(const char *path, const char *text, GError **error);
void op_scan_free(OpScan *scan);

bool is_decorate_info(const PyNode *node);
/* A call of OpInfo, or of a subclass of which it is known how it names its op. */
bool is_op_info(const PyNode *node);
/* The keyword `skips` or `decorators`. */
bool is_decorators_keyword(const PyNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpScan, op_scan_free)
