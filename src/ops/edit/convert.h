/* Turns a foreign list into registry YAML. */
#pragma once

#include "base/error.h"

/* `config` and `expect` are as in an include, and may be NULL. `notes` gets the account of the load. */
char *convert_list(const char *format, const char *path, const char *config, const char *expect,
                   GPtrArray *notes, GError **error);
/* Whether the word is a format or a preset. */
bool convert_knows_format(const char *word);
