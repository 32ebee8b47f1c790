/* Removes, narrows and demotes DecorateInfo calls. */
#pragma once

#include "base/splice.h"
#include "model/edit/edit.h"

bool opinfo_can_say(const Entry *entry, const char *text, const Condition *when);
bool opinfo_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error);
