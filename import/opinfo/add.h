/* Writes a DecorateInfo on the op of each failed test. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"

bool opinfo_add(ListAddition *addition, Splices *splices, GError **error);
