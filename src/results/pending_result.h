/* A result that is put together from several records of a file, and so owns its parts. */
#pragma once

#include "results/reader.h"

typedef struct {
    Result result; /* its strings come from pending_result_keep() */
    Facets *facets;
    GArray *samples;
    GStringChunk *strings;
    /* The `test` that it was given, and the suite in that; NULL after pending_result_new_named(). */
    GString *spelling, *suite;
} PendingResult;

/* `test` is an identity, a pytest node id or a lit name. The outcome starts as OUTCOME_LISTED. */
PendingResult *pending_result_new(const char *test);
/* `address` may be NULL. */
PendingResult *pending_result_new_named(const TestName *name, const char *address);
/* Makes one from pending_result_new() as new, which is quicker than making another. */
void pending_result_restart(PendingResult *pending, const char *test);
void pending_result_free(PendingResult *pending);
/* A copy that lasts as long as the result; NULL stays NULL. */
const char *pending_result_keep(PendingResult *pending, const char *text);
/* Copies the sample's texts, and takes `facets`. */
void pending_result_add_sample(PendingResult *pending, const Result *sample, Facets *facets);
/* Makes it an error: the test started, and the file tells no more. */
void pending_result_mark_unfinished(PendingResult *pending);
bool pending_result_emit(PendingResult *pending, ResultReader *reader, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PendingResult, pending_result_free)
