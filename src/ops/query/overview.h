/* All that `report` shows: the verdicts, the heat maps and the masked tests over time. */
#pragma once

#include "ops/query/matrix.h"
#include "ops/query/recent_history.h"
#include "ops/query/status.h"
#include "ops/query/trend.h"

enum { HEAT_MAP_COUNT = 2 };

typedef struct {
    MatrixQuery query;
    Matrix *matrix;   /* NULL if it would be empty */
    char *why_empty;  /* then says why */
    const char *note; /* about tests that it leaves out, or NULL */
} HeatMap;

typedef struct {
    Project *project;
    Judgement *judgement;
    guint judgement_notes; /* how many of the project's first notes are not about a heat map */
    Filter *every_test;
    HeatMap maps[HEAT_MAP_COUNT];
    Trend *trend;

    /* The details, which are NULL until they are added. */
    RecentHistory *recent;
    GArray *ages; /* see registry_ages() */
} Overview;

/* From the loaded history, which may be empty. */
Overview *overview_new(Project *project);
/* Adds what the totals are made of. It ends the project's reading. */
bool overview_add_details(Overview *overview, GError **error);
void overview_free(Overview *overview);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Overview, overview_free)
