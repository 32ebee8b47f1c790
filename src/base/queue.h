/* Lines that wait in a temporary file, so that they cost no memory: push them all, pop them all, reset. */
#pragma once

#include "base/error.h"

typedef struct Queue Queue;

Queue *queue_new(void);
void queue_free(Queue *queue);
bool queue_push(Queue *queue, const char *line, GError **error);
/* Lends the next line; NULL after the last, or on a fault that queue_reset() then reports. */
const char *queue_pop(Queue *queue);
bool queue_reset(Queue *queue, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Queue, queue_free)
