/* An index of entries by the literal text that they need, so that a test is tried against few of them. */
#pragma once

#include "model/match/entry.h"

typedef struct Matcher Matcher;

/* Lends the entries. `unsure_keys` (may be NULL) are facets that a subject may lack or change and still be
 * of interest, so nothing is indexed by them. */
Matcher *matcher_new(const GPtrArray *entries, GHashTable *unsure_keys);
void matcher_free(Matcher *matcher);
/* Whether what it finds depends on one of these facets. */
bool matcher_indexes_any(const Matcher *matcher, GHashTable *keys);
/* Adds to `found`, which stays sorted in registry order and without repeats, every entry that might select
 * the subject. */
void matcher_find(const Matcher *matcher, const Subject *subject, GPtrArray *found);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)
