/* A result that is put together from several records of a file, and so owns its parts. */
#pragma once

#include "results/reader.h"

typedef struct {
    Result result; /* its strings come from draft_keep() */
    Facets *facets;
    GArray *samples;
    GStringChunk *strings;
} Draft;

/* `test` is an identity, a pytest node id or a lit name. The outcome starts as OUTCOME_LISTED. */
Draft *draft_new(const char *test);
/* `address` may be NULL. */
Draft *draft_new_named(const TestName *name, const char *address);
void draft_free(Draft *draft);
/* A copy that lasts as long as the draft; NULL stays NULL. */
const char *draft_keep(Draft *draft, const char *text);
/* Copies the sample's texts, and takes `facets`. */
void draft_add_sample(Draft *draft, const Result *sample, Facets *facets);
/* Makes it an error: the test started, and the file tells no more. */
void draft_mark_unfinished(Draft *draft);
bool draft_emit(Draft *draft, Reader *reader, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)
