/* Quick answers about single cells and entries of a loaded project, for a screen that asks many. */
#pragma once

#include "ops/project.h"
#include "vcs/blame.h"

typedef struct CellLookup CellLookup;

CellLookup *cell_lookup_new(Project *project);
void cell_lookup_free(CellLookup *lookup);

/* The cell's Rows, oldest first. */
GPtrArray *cell_lookup_results(CellLookup *lookup, guint32 test, const char *config);
/* The newest of them, or NULL. `run` may be NULL. */
const Row *cell_lookup_result(CellLookup *lookup, guint32 test, const char *config, const Run **run);
/* Valid until the next call. */
Subject cell_lookup_subject(CellLookup *lookup, guint32 test, const char *config);
const char *cell_lookup_headline(CellLookup *lookup, guint32 number);
/* The facets that tests can be sorted by, best first; there are at least two. */
const GPtrArray *cell_lookup_keys(CellLookup *lookup);

/* NULL while git is being asked, in the background. Ask again once there is news. */
const Blame *cell_lookup_age(CellLookup *lookup, const Entry *entry);
bool cell_lookup_is_busy(const CellLookup *lookup);
bool cell_lookup_take_news(CellLookup *lookup);
