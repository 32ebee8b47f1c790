/* Puts decorators on the methods of failed tests. */
#pragma once

#include "base/splice.h"
#include "model/edit/list_addition.h"

bool pytorch_add(ListAddition *addition, Splices *splices, GError **error);
