/* A temporary folder that is removed, with all that is in it, when it is freed. */
#pragma once

#include "base/error.h"

typedef struct {
    char *path;   /* absolute */
    int lifeline; /* the pipe that its guard waits on, or -1 */
} Scratch;

Scratch *scratch_new(GError **error);
/* One that is also removed if the program is interrupted or killed. That costs a process. */
Scratch *scratch_new_guarded(GError **error);
void scratch_free(Scratch *scratch);
char *scratch_path(const Scratch *scratch, const char *name);
/* Makes the folders that `name` needs. */
bool scratch_write(const Scratch *scratch, const char *name, const char *text, GError **error);
/* Writes out the compiled-in files under `prefix`, by the rest of their paths. */
bool scratch_unpack(const Scratch *scratch, const char *prefix, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)
