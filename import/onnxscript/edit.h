/* Removes, narrows and demotes what ops_test_data.py says. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool onnxscript_can_say(const Entry *entry, const char *text, const Condition *when);
bool onnxscript_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
