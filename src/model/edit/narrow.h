/* Plans the edit that frees some of an entry's cells, and keeps every other test that it may be about. */
#pragma once

#include "model/edit/narrow_rules.h"

typedef struct {
    const HistoryIndex *index;
    GPtrArray *tests; /* by entry index: a GArray of the tests that it might select */
} Narrower;

Narrower *narrower_new(const Judgement *judgement);
void narrower_free(Narrower *narrower);

/* A removal if nothing is left of the entry, and NULL if no cell is freed. */
Edit *narrower_plan(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                    const char *why);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrower, narrower_free)
