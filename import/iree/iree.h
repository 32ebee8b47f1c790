/* IREE's onnx_ops configs: a file for each config, with four lists of test folders. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_iree;
