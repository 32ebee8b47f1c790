/* The comments beside a mark, in any language. Each is a Span that starts with its `//`, `;` or the like. */
#pragma once

#include "base/splice.h"
#include "model/match/entry.h"

typedef struct {
    GArray *above; /* on lines of their own, in order */
    Span beside;   /* empty if there is none */
} Remarks;

Remarks remarks_new(void);
void remarks_clear(Remarks *remarks);
/* Sets the entry's comments, and its reason unless it has one. */
void remarks_describe(const Remarks *remarks, const char *text, Entry *entry);
/* Deletes the sentences that are plainly about a mask. Those about the test stay. */
void remarks_delete_orphans(const Remarks *remarks, Splices *splices);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Remarks, remarks_clear)
