/* What a pull has left of a run on the remote. It tells enough for the run to be judged as a whole one, as
 * far as the other tests go. */
#pragma once

#include "base/word_set.h"
#include "model/history/test_set.h"

typedef struct {
    TestSet *tests;            /* they are in the run, and their results are not here, or not all */
    GHashTable *files;         /* the fingerprints of the files that have those results */
    GHashTable *property_keys; /* the facets that results of those files have */
    GHashTable *sample_keys;   /* those that their samples have */
    bool doubts_passes;        /* the run was found to be broken afterwards */
    bool lacks_outcomes;       /* its parts overlap, so it knows only how many tests it has */
} Unpulled;

Unpulled *unpulled_new(void);
void unpulled_free(Unpulled *unpulled);
/* Adds the tests, the files and the keys of another. */
void unpulled_add(Unpulled *unpulled, const Unpulled *other);
/* `numbers` has each test's new number, by its old one. */
void unpulled_renumber(Unpulled *unpulled, const guint32 *numbers);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unpulled, unpulled_free)
