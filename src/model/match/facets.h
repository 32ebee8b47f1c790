/* Named properties of a result. A key may have several values. NULL is the empty set wherever it is const. */
#pragma once

#include "base/json.h"

typedef struct Facets Facets;

typedef struct {
    const char *key;
    const char *value;
} Facet;

Facets *facets_new(void);
Facets *facets_copy(const Facets *facets);
void facets_free(Facets *facets);
void facets_clear(Facets *facets);
/* Unifies dtype spellings, and ignores a pair that is already there. */
void facets_add(Facets *facets, const char *key, const char *value);
/* Adds every value of the keys that `facets` lacks. */
void facets_fill(Facets *facets, const Facets *weaker);
/* Adds a JSON value: an array gives several values, and an object gives dotted keys. `key` may be NULL
 * for an object. */
void facets_add_json(Facets *facets, const char *key, Json *value);

bool facets_is_empty(const Facets *facets);
/* The first value, or NULL. */
const char *facets_get(const Facets *facets, const char *key);
bool facets_have(const Facets *facets, const char *key, const char *value);
/* A key that both have, with different first values; lent from `others`. NULL if there is none. */
const char *facets_clash(const Facets *facets, const Facets *others);
/* Steps a zeroed cursor through the pairs. */
bool facets_next(const Facets *facets, Facet *cursor);
#define FACETS_EACH(facet, facets) for (Facet facet = {0}; facets_next(facets, &(facet));)

/* An object whose values are strings, or arrays where a key has several. */
Json *facets_to_json(const Facets *facets);
/* "key=value key=value" */
char *facets_describe(const Facets *facets);
guint facets_hash(gconstpointer facets);
gboolean facets_equal(gconstpointer a, gconstpointer b);

/* Whether people can write this key in a `when`. */
bool facet_key_is_valid(const char *key);
/* test, suite, name, config and those of test_forms.h: no file or rule can set them. */
bool facet_key_is_built_in(const char *key);
/* Keys that only a sample can have: sample, args.*, kwargs.* and input.*. */
bool facet_key_is_sample(const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facets, facets_free)
