/* ONNX Runtime's onnx_backend_test_series_filters.jsonc: sections of regexes over test names. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_onnxruntime;
