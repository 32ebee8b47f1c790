/* The parts of the onnxruntime format that have files of their own. */
#pragma once

#include "import/formats.h"
#include "import/syntax/jsonc.h"

/* onnx_backend_test_series_overrides.jsonc: a tolerance for each of some tests. */
bool onnxruntime_is_overrides(const JsoncNode *root);
bool onnxruntime_load_overrides(const Include *include, const JsoncNode *root, Registry *registry,
                                GError **error);

/* Replaces the string `regex` by one that finds the kept tests and no freed one, or refuses the edit. */
void onnxruntime_narrow(Edit *change, const JsoncNode *regex, Splices *splices);
