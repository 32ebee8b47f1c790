/* onnxscript's ops_test_data.py: skips, xfails and tolerances on a table of ops. */
#pragma once

#include "import/common/list_format.h"

extern const ListFormat format_onnxscript;
