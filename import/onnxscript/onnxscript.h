/* What the parts of the onnxscript format share. */
#pragma once

#include "import/formats.h"
#include "import/syntax/formula.h"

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

typedef struct {
    PyTree *tree;
    GPtrArray *ops; /* every op that is tested, as written */
    GArray *masks;
} Scan;

/* What is not understood is reported to `registry`, unless that is NULL. */
Scan *onnxscript_scan(const char *path, const char *text, Registry *registry, GError **error);
void scan_free(Scan *scan);

/* An argument of a skip or xfail call; NULL if it is left out or None. */
const PyNode *mask_argument(const Mask *mask, const char *keyword);

/* The unified name of `torch.float16` and the like; else NULL. */
const char *onnxscript_dtype(const PyNode *node);
/* A condition that is true or false only where Python's matcher is. */
Formula onnxscript_matcher(PyTree *tree, const PyNode *matcher);
/* The same for a condition on versions, the system or CUDA. */
Formula onnxscript_enabled_if(PyTree *tree, const PyNode *condition);

bool onnxscript_can_say(const Entry *entry, const char *text, const Condition *when);
bool onnxscript_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)
