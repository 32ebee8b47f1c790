/* Failures grouped by what went wrong, whatever numbers, addresses and paths their messages hold. */
#pragma once

#include "model/history/failure.h"

/* The line that tells most about a failure. */
char *failure_headline(const Failure *failure);
/* That line, with the parts that vary masked. */
char *cause_of(const Failure *failure);

/* The stretches of a cause between its masks, and their phrases, longest first. */
GPtrArray *cause_literal_parts(const char *cause);

typedef struct {
    char *text;
    char *example;      /* the same line of its first failure, unmasked */
    GPtrArray *members; /* whatever the caller grouped */
} Cause;

typedef struct {
    GPtrArray *groups; /* of Cause */
    GHashTable *by_text, *by_failure;
} Causes;

Causes *causes_new(void);
void causes_free(Causes *causes);
bool causes_add(Causes *causes, const FailureSource *failures, guint32 failure, const void *member,
                GError **error);
/* Largest first. */
void causes_sort(Causes *causes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Causes, causes_free)
