/* Stores result files as a run, in one transaction. */
#pragma once

#include "ops/ingest/given_files.h"

typedef enum { INGEST_STORED, INGEST_EXTENDED, INGEST_CORRECTED, INGEST_UNCHANGED } IngestEffect;

typedef struct {
    IngestEffect effect;
    const Run *run;
    History *stored; /* owns the run; its store is closed */
} Ingested;

void ingested_clear(Ingested *ingested);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ingested, ingested_clear)

bool ingest_files(Project *project, const char *const *paths, const RunOptions *options,
                  const Progress *progress, Ingested *ingested, GError **error);
/* Stores a run whose rows are numbered as in the project's history, and renumbers them as in the store. */
bool ingest_run(Project *project, Run *run, GError **error);
