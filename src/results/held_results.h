/* The results of a suite, kept back until its end has told whether its passes can be trusted. Most of a
 * long suite waits in a temporary file. */
#pragma once

#include "results/reader.h"

typedef struct HeldResults HeldResults;

HeldResults *held_results_new(void);
void held_results_free(HeldResults *held);
/* Copies the result, which must have no samples. */
bool held_results_add(HeldResults *held, const Result *result, GError **error);
/* Marks are given on release. */
void held_results_mark_passes(HeldResults *held, unsigned marks);
/* Only those that took no time at all. */
void held_results_mark_instant_passes(HeldResults *held, unsigned marks);
/* Emits the results in their order, and forgets them. */
bool held_results_release(HeldResults *held, ResultReader *reader, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeldResults, held_results_free)
