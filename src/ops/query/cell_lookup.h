/* Quick answers about single cells and entries of a loaded project, for a screen that asks many. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"
#include "vcs/blame.h"

typedef struct CellLookup CellLookup;

CellLookup *cell_lookup_new(Project *project, const Judgement *judgement);
void cell_lookup_free(CellLookup *lookup);

/* A test's results in a config, or in just one of its environments. */
typedef struct {
    guint32 test;
    const char *config;
    const Environment *environment; /* may be NULL */
} CellPlace;

/* The rows and the subject that these give are valid until the next call. */

/* Oldest first. */
GPtrArray *cell_lookup_results(CellLookup *lookup, const CellPlace *place);
/* The newest of them, or NULL. */
const Row *cell_lookup_result(CellLookup *lookup, const CellPlace *place);
Subject cell_lookup_subject(CellLookup *lookup, const CellPlace *place);
/* The same for a cell that was judged, without reading its results. */
Subject cell_lookup_judged_subject(CellLookup *lookup, const Cell *cell);

const char *cell_lookup_headline(CellLookup *lookup, guint32 number);
/* The facets that tests can be sorted by, best first; there are at least two. */
const GPtrArray *cell_lookup_keys(CellLookup *lookup);

/* NULL while git is being asked, in the background. Ask again once there is news. */
const Blame *cell_lookup_age(CellLookup *lookup, const Entry *entry);
bool cell_lookup_is_busy(const CellLookup *lookup);
bool cell_lookup_take_news(CellLookup *lookup);
