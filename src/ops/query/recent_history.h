/* What every test did in the newest runs, and the failures behind that and behind the verdicts. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"

enum { NO_OUTCOME = OUTCOME_COUNT };

typedef struct {
    char *facets;     /* of its newest result, without the run's tags */
    guint8 *outcomes; /* for each of the recent runs: an Outcome, or NO_OUTCOME */
    guint8 newest;    /* the worst of its newest outcomes in each config; NO_OUTCOME if it is gone */
    guint32 failure;  /* of that result, if it fails */
} RecentTest;

typedef struct {
    char *cause;
    char *message; /* its start */
} FailureSummary;

typedef struct {
    GPtrArray *runs;      /* oldest first: the newest few of each kind in each environment */
    GArray *tests;        /* of RecentTest, by number; zeros where no test has the number */
    GHashTable *failures; /* number -> FailureSummary, for these tests and for every cell */
} RecentHistory;

RecentHistory *recent_history_new(Project *project, const Judgement *judgement, GError **error);
void recent_history_free(RecentHistory *recent);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RecentHistory, recent_history_free)
