/* The dtypes that an expression of PyTorch's tests stands for. */
#pragma once

#include "import/syntax/python.h"

/* Their unified names, each once; for a dict, those of its keys. NULL if they are not known. */
GPtrArray *dtypes_read(const PyNode *node);
