/* The first regex of this process that gave up. Matching happens in too many places to hand an error back
 * from each, so it only answers "unknown", and a command asks here before it prints or writes. */
#pragma once

#include "base/error.h"

/* `file` is NULL for a regex that is not written in one. */
void regex_overrun_note(const char *regex, const char *file, unsigned line, const char *value);
/* Fails if a regex has given up. */
bool regex_overrun_check(GError **error);
/* The line of the regex that has given up, if it is written in this file; else 0. */
unsigned regex_overrun_line_in(const char *file);
/* For a process that goes on with a registry that may be mended. */
void regex_overrun_forget(void);
