/* Plans the edit that frees some of an entry's cells, and keeps every other test that it may be about. */
#pragma once

#include "model/edit/narrow_rules.h"

typedef struct {
    const HistoryIndex *index;
    GPtrArray *tests;    /* by entry index: a GArray of the tests that it might select */
    GHashTable *records; /* by test: those that were read ahead */
} Narrower;

Narrower *narrower_new(const Judgement *judgement);
void narrower_free(Narrower *narrower);
/* Reads the results for these entries in one pass, which is far faster than seeking them for each plan. */
void narrower_read_ahead(Narrower *narrower, const GPtrArray *entries);

/* A removal if nothing is left of the entry, and NULL if no cell is freed. */
Edit *narrower_plan(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                    const char *why);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrower, narrower_free)
