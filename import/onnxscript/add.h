/* Chains an xfail or a skip on the op of each failed test. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"

bool onnxscript_add(ListAddition *addition, Splices *splices, GError **error);
