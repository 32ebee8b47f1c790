/* Narrows a call that takes `dtypes`, `device_type` and a condition, as PyTorch's DecorateInfo and
 * onnxscript's skips do. */
#pragma once

#include "import/syntax/python.h"
#include "model/edit/edit.h"

typedef struct {
    PyTree *tree;
    const PyNode *node;
    const PyNode *dtypes;          /* what names its dtypes, which may be the keys of a dict; or NULL */
    const GPtrArray *meant_dtypes; /* what that stands for, in case it is no plain list; or NULL */
    bool takes_device;
    const char *condition_keyword; /* NULL if it takes no condition */
    char quote;
} TorchCall;

/* Makes the edit, or refuses it. */
void torch_call_narrow(const TorchCall *call, Edit *edit, Splices *splices);
bool torch_call_can_say(const TorchCall *call, const Condition *when);
