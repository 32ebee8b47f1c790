/* What pytest's two JSON formats share: how a test's stages make its outcome, and what breaks a session. */
#pragma once

#include "results/pending_result.h"

typedef struct {
    const char *when;    /* setup, call, teardown, or ??? for a worker that crashed */
    const char *outcome; /* passed, failed, skipped */
    bool was_xfail;
    const char *message, *text; /* may be NULL */
    double duration;
} PytestStage;

PendingResult *pytest_result_new(const char *node_id);
/* The stage alone, as a result that lends its texts. OUTCOME_LISTED for a setup or teardown that passed. */
Result pytest_stage_result(const PytestStage *stage);
void pytest_add_stage(PendingResult *test, const PytestStage *stage);
/* Takes both [[key, value]] and [{key: value}]. */
void pytest_add_properties(PendingResult *test, Json *properties);
/* For a test whose stages have all been added. */
bool pytest_emit(ResultReader *reader, PendingResult *test, GError **error);

/* Emits a result if the collector failed or was skipped. */
bool pytest_read_collector(ResultReader *reader, const char *node_id, const PytestStage *stage,
                           GError **error);
void pytest_read_exit_status(ResultReader *reader, int status);
