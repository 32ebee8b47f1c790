/* The first registry for a checkout: what `init` writes, and what stands in where there is none. */
#pragma once

#include "base/sources.h"
#include "ops/starter/runner_guess.h"

typedef struct {
    char *real_path;
    GPtrArray *lists;     /* the FoundLists that it includes */
    GPtrArray *left_out;  /* as in a CheckoutScan */
    const char *add_into; /* the path of one of its lists, or NULL */
    GArray *marked_files;
    RunnerGuess runner;
    char *text;
} Starter;

typedef struct {
    GPtrArray *named_lists; /* of FoundList; they are taken out of the array, and included too */
    bool leaves_out_marks;
} StarterOptions;

/* For a registry at that path, and the checkout below its folder. It only reads. */
Starter *starter_new(const char *path, StarterOptions options);
void starter_free(Starter *starter);
/* The runner's command as it would be typed into a shell, or NULL if there is no runner. */
char *starter_describe_command(const Starter *starter);
void starter_note_left_out(const Starter *starter, GPtrArray *notes);
/* Serves its text as if it were written. It lends the starter. */
Origin starter_origin(Starter *starter);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Starter, starter_free)
