/* Finds the masked ops that a change to the code names. It would rather miss one than cry wolf. */
#pragma once

#include "model/judge/verdict.h"

typedef struct Mentions Mentions;

typedef struct {
    char *op;
    GPtrArray *entries; /* those that mask it */
    bool is_named;
} MaskedOp;

/* `assessments` are those whose ops are of interest. */
Mentions *mentions_new(const Registry *registry, const History *history, const GPtrArray *assessments);
void mentions_free(Mentions *mentions);

/* Starts again, knowing the ops that nothing masks: scatter_add is then no mention of scatter. It is slow. */
void mentions_learn_other_ops(Mentions *mentions, const Registry *registry, const History *history);

void mentions_scan_path(Mentions *mentions, const char *path);
void mentions_scan_line(Mentions *mentions, const char *text, size_t length);

/* The MaskedOps that were named, lent and in order. */
GPtrArray *mentions_found(const Mentions *mentions);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, mentions_free)
