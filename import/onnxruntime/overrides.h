/* onnx_backend_test_series_overrides.jsonc: a tolerance for each of some tests. */
#pragma once

#include "import/syntax/jsonc.h"
#include "model/match/include.h"

bool onnxruntime_is_overrides(const JsoncNode *root);
bool onnxruntime_load_overrides(const Include *include, const JsoncNode *root, Registry *registry,
                                GError **error);
