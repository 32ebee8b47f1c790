/* The skips and expected failures that surely cover the whole of a test on this machine. */
#pragma once

#include "ops/verify/test_bed.h"

typedef struct StandingMasks StandingMasks;

StandingMasks *standing_masks_new(const TestBed *bed);
void standing_masks_free(StandingMasks *masks);
/* The Entries; never NULL. */
const GPtrArray *standing_masks_of(const StandingMasks *masks, guint32 test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(StandingMasks, standing_masks_free)
