/* The table of flags: parsing them, and describing them in --help. */
#pragma once

#include "cli/command.h"

#define GLOBAL_FLAGS "directory registry db help"

/* Removes the flags that `names` lists from `words`, whose first item is left alone. With `stop_early` it
 * stops at the first word that is no flag. */
bool flags_parse(Flags *flags, const char *names, bool stop_early, char ***words, GError **error);
void flags_clear(Flags *flags);
void flags_print_help(const char *names);
