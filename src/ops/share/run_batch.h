/* Runs that have arrived from a remote, and wait in memory to be stored in one transaction. */
#pragma once

#include "remote/parcel/glossary.h"
#include "store/store.h"

typedef struct {
    Glossary *glossary; /* its tests and facets last from one batch to the next */
    FailureSource failures;
    GPtrArray *runs;
    size_t bytes; /* of those, without their failures */
} RunBatch;

RunBatch run_batch_new(void);
void run_batch_clear(RunBatch *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunBatch, run_batch_clear)

/* Takes the run. */
void run_batch_add(RunBatch *batch, Run *run);
bool run_batch_is_full(const RunBatch *batch);
Arrivals run_batch_arrivals(const RunBatch *batch);
void run_batch_empty(RunBatch *batch);
