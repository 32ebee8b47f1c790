/* How much memory processes hold, and the machine has. A limit on address space would not do for a cap:
 * sanitizers and CUDA reserve terabytes. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether a process and its descendants hold more than `cap` bytes. Mapped files do not count. */
bool memory_tree_exceeds(GPid root, guint64 cap);
/* The machine's, or the limit of this process's control group if that is lower. */
guint64 memory_of_machine(void);
