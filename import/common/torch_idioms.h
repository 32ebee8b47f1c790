/* The Python in which PyTorch's tests and onnxscript's say a dtype, a version, a system or CUDA. */
#pragma once

#include "import/syntax/python.h"
#include "model/match/condition.h"

typedef struct {
    const char *flag;     /* a constant of common_utils or ops_test_common */
    const char *platform; /* its sys.platform */
    const char *regex;    /* for the tag `os` */
    const char *tags[4];  /* the values of `os` that mean the whole system; ends with NULL */
} SystemIdiom;

/* Ends with a NULL flag. */
extern const SystemIdiom system_idioms[];

/* `when` in Python, using only names that the file binds before byte `offset`; NULL if there are no words for
 * it. `within` is CONDITION_AND if it is to follow an `and`, and else CONDITION_OR. */
char *idioms_spell(const PyTree *tree, size_t offset, const Condition *when, ConditionKind within);

/* The unified name of `torch.float16` and the like; else NULL. */
const char *torch_dtype_of(const PyNode *node);
