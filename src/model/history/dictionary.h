/* The numbers of a history's tests and facet sets. */
#pragma once

#include "model/match/facets.h"
#include "model/match/test.h"

typedef struct {
    GArray *tests;         /* of Test, by number; one with a NULL id is unused */
    GPtrArray *facet_sets; /* by number */
    GStringChunk *strings;
    GHashTable *test_numbers; /* made on the first search */
    GHashTable *facet_numbers;
    GHashTable *twins; /* arrays of numbers, by each of them; made on the first search */
} Dictionary;

Dictionary *dictionary_new(void);
void dictionary_free(Dictionary *dictionary);

void dictionary_put_test(Dictionary *dictionary, guint32 number, const Test *test);
guint32 dictionary_find_test(Dictionary *dictionary, const char *id);
guint32 dictionary_intern_test(Dictionary *dictionary, const Test *test);
const GArray *dictionary_twins(Dictionary *dictionary, guint32 number);

/* Takes the facets. */
void dictionary_put_facets(Dictionary *dictionary, guint32 number, Facets *facets);
guint32 dictionary_intern_facets(Dictionary *dictionary, const Facets *facets);

static inline Test *dictionary_test(const Dictionary *dictionary, guint32 number)
{
    return &g_array_index(dictionary->tests, Test, number);
}
