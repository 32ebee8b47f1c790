/* Finds the ops, skips, xfails and tolerances of ops_test_data.py. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/registry.h"

typedef enum {
    MASK_CHAINED,   /* TorchLibOpInfo("op", ...).skip(...) */
    MASK_LISTED,    /* skip("op", ...) in a tuple, the older form */
    MASK_TOLERANCE, /* an item of tolerance={...} */
} MaskKind;

/* The place where an entry is written. */
typedef struct {
    MaskKind kind;
    const char *op;
    const PyNode *node;   /* the call, or the item of a tolerance */
    const PyNode *holder; /* what it is an item of; for a tolerance, the TorchLibOpInfo call */
    const PyNode *guard;  /* a block or a choice that decides whether it counts, or NULL */
    size_t offset;
    unsigned line;
} Mask;

/* A TorchLibOpInfo(...) that always counts. */
typedef struct {
    const char *op;
    const PyNode *call;
} OpInfoCall;

typedef struct {
    PyTree *tree;
    GPtrArray *ops; /* every op that is tested, as written */
    GArray *infos;
    GArray *masks;
} OpTable;

/* What is not understood is reported to `registry`, unless that is NULL. */
OpTable *onnxscript_scan(const char *path, const char *text, Registry *registry, GError **error);
void op_table_free(OpTable *scan);
/* The last skip or xfail that is chained on the call, or else the call. */
const PyNode *op_table_end_of_chain(const OpTable *scan, const OpInfoCall *info);

/* An op and its variant, which may be empty, as PyTorch puts them in a test's name. */
const char *onnxscript_spell(PyTree *tree, const char *op, const char *variant);

/* An argument of a skip or xfail call; NULL if it is left out or None. */
const PyNode *mask_argument(const Mask *mask, const char *keyword);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpTable, op_table_free)
