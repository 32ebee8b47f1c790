/* torch-mlir's xfail_sets.py: for each config, sets of the tests that fail, crash or pass. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_torch_mlir;
