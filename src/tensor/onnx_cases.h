/* Finds ONNX test cases: the folders that have a model.onnx. */
#pragma once

#include "base/error.h"

/* The paths of those at or under `folder`, sorted. Symbolic links are followed. */
GPtrArray *onnx_cases_find(const char *folder, GError **error);
