/* The message and the text of a failure. They outweigh everything else in a history, so they stay on disk
 * until they are asked for. */
#pragma once

#include "base/error.h"

typedef struct {
    char *message;
    char *text;
} Failure;

void failure_clear(Failure *failure);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Failure, failure_clear)

typedef struct {
    bool (*load)(void *data, guint32 number, Failure *failure, GError **error);
    void *data;
} FailureSource;

/* Number 0 gives empty texts. */
bool failure_load(const FailureSource *source, guint32 number, Failure *failure, GError **error);
