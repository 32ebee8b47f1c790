/* The name that IREE's lists have for a test: its folder within onnx_ops. */
#pragma once

#include "model/edit/edit.h"

/* NULL if it is not known. `folders` hold the listed tests, and so show where a name starts. */
char *iree_test_path(const Point *point, const GPtrArray *folders);
