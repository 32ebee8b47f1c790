/* How a checkout's tests are most likely run. */
#pragma once

#include "model/match/verify_settings.h"
#include "ops/starter/checkout_scan.h"

typedef struct {
    RunnerKind kind;    /* RUNNER_NONE if there is no good guess */
    GPtrArray *command; /* of words, to be run in the root */
    GPtrArray *configs; /* those that a run of the command has to choose from; mostly none */
    char *obstacle;     /* why a list's own harness cannot be the runner, or NULL */
} RunnerGuess;

/* A list's own harness comes first, then pytest's settings, a CMake build folder, and Python's test files.
 * `named_lists` are the FoundLists that the user has asked for. */
RunnerGuess runner_guess(const char *root, const CheckoutScan *scan, const GPtrArray *named_lists);
void runner_guess_clear(RunnerGuess *guess);
