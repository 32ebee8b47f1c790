/* Whether a file that looks like a preset's list is safe to include unasked. */
#pragma once

#include "ops/starter/found_list.h"

/* Reads the list. Fails, with the reason, if it seems to be something else. */
bool preset_check(FoundList *list, const char *root, GError **error);
