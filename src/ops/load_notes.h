/* Tells what loading a registry could not take exactly. */
#pragma once

#include "model/match/registry.h"

/* Appends one note for all the exceptions of the lists, and one for all other warnings. Where a note stands
 * for several, it counts them and names the command that lists them, which starts with `program`. */
void load_notes_add_brief(const Registry *registry, const char *program, GPtrArray *notes);
/* Appends a note for each warning. */
void load_notes_add_all(const Registry *registry, GPtrArray *notes);
