/* Puts failed tests into the sets of their config, or takes them out of its pass set. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"

bool torch_mlir_add(ListAddition *addition, Splices *splices, GError **error);
