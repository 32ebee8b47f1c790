/* The table of commands. It and the table of flags feed --help, unskip.1 and shell completion. */
#pragma once

#include "cli/command.h"

/* In the order of --help; ends with NULL. */
extern const Command *const command_table[];

const Command *command_find(const char *name, GError **error);
/* The names of its flags, with --format and without the global ones. */
char *command_own_flags(const Command *command);
