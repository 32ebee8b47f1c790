/* Plans the edit that frees some of an entry's cells, and keeps every other test that it may be about. */
#pragma once

#include "model/edit/edit.h"
#include "model/judge/survey.h"
#include "model/judge/verdict.h"

typedef struct {
    Survey *survey;
    GPtrArray *tests; /* by entry index: a GArray of the tests that it might select */
} Narrower;

Narrower *narrower_new(const Registry *registry, const History *history);
void narrower_free(Narrower *narrower);

typedef struct {
    bool (*is_freed)(const Assessment *assessment, const Cell *cell, void *data);
    void *data;
    bool by_name;        /* the history may lack tests, so only named ones are freed */
    bool keeps_configs;  /* a config that no run has had stays covered */
    bool spares_default; /* and so does the default one */
} NarrowRules;

/* A removal if nothing is left of the entry, and NULL if no cell is freed. */
Edit *narrower_plan(const Narrower *narrower, const Assessment *assessment, const NarrowRules *rules,
                    const char *why);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Narrower, narrower_free)
