/* The first registry for a checkout: what `init` writes, and what stands in where there is none. */
#pragma once

#include "ops/starter/runner_guess.h"

typedef struct {
    GPtrArray *lists;     /* the paths of the skip lists that it includes, from the root */
    const char *add_into; /* one of them, or NULL */
    GArray *marked_files;
    RunnerGuess runner;
    char *text; /* of a registry that lies in the root */
} Starter;

typedef struct {
    const GPtrArray *named_lists; /* included too: as `lines`, unless their names tell more; may be NULL */
    bool leaves_out_marks;
} StarterOptions;

/* It only reads. */
Starter *starter_new(const char *root, StarterOptions options);
void starter_free(Starter *starter);
/* The runner's command as it would be typed into a shell, or NULL if there is no runner. */
char *starter_describe_command(const Starter *starter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Starter, starter_free)
