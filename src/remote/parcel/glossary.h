/* The tests, facet sets and failures that the rows of arriving runs refer to by number. */
#pragma once

#include "base/byte_cursor.h"
#include "model/history/history.h"

typedef struct {
    History *names; /* it holds no runs */
    GArray *failures;
    size_t failure_bytes;
} Glossary;

Glossary *glossary_new(void);
void glossary_free(Glossary *glossary);

/* These read one item as a parcel's part has it, and give its number. A bad one spoils the cursor. */
typedef guint32 GlossaryReader(Glossary *glossary, ByteCursor *cursor);
guint32 glossary_read_facets(Glossary *glossary, ByteCursor *cursor);
guint32 glossary_read_failure(Glossary *glossary, ByteCursor *cursor);

const Failure *glossary_failure(const Glossary *glossary, guint32 number);
void glossary_forget_failures(Glossary *glossary);
FailureSource glossary_failures(Glossary *glossary);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Glossary, glossary_free)
