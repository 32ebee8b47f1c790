/* The tests, facet sets and failures that the rows of arriving runs refer to by number. */
#pragma once

#include "model/history/history.h"

typedef struct {
    History *names; /* it holds no runs */
    GArray *failures;
    size_t failure_bytes;
} Glossary;

Glossary *glossary_new(void);
void glossary_free(Glossary *glossary);
guint32 glossary_add_failure(Glossary *glossary, const char *message, const char *text);
FailureSource glossary_failures(Glossary *glossary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_free)
