/* The name that IREE's lists have for a test: its folder within onnx_ops. */
#pragma once

#include "model/edit/edit.h"

/* NULL if it is not known. `listed` are the paths of other tests, which show where the folders start. */
char *iree_test_path(const Point *point, const GPtrArray *listed);
