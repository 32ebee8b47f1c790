/* Ends the program with a message when memory runs out, as it does under `ulimit -v` or `ulimit -d`.
 *
 * GLib would trap, and other libraries return errors that could pass for a damaged file or a regex that does
 * not match. The exit is as sudden as a kill, which the history and the journal are made to survive. */
#pragma once

#include <glib.h>

/* Call it first. It covers the errors that GLib would trap on. */
void out_of_memory_start(void);
/* `last_act` runs before the message, and should need no memory. NULL takes it back. */
void out_of_memory_set_last_act(void (*last_act)(void));
G_NORETURN void out_of_memory_exit(void);
