/* What an entry is matched against: one result or sample, with every facet that applies to it. */
#pragma once

#include "model/match/facets.h"
#include "model/match/test.h"

#define DEFAULT_CONFIG "default"

/* Strongest first. The first layer that has a key gives all its values. */
typedef enum {
    LAYER_SAMPLE,
    LAYER_PROPERTIES,
    LAYER_REMEMBERED, /* properties from when the test last ran: a skipped test records none */
    LAYER_CATALOGS,
    LAYER_RULES,
    LAYER_TAGS,
    LAYER_COUNT
} Layer;

typedef struct {
    const Test *test;
    const char *config;
    const Facets *layers[LAYER_COUNT];
    bool is_sample;
    /* A `match` on a missing facet is false, but unknown for these keys: this subject could have them. */
    GHashTable *open_keys;
    /* These keys are unknown even where the subject has them. */
    GHashTable *hidden_keys;
} Subject;

typedef struct {
    const Facets *layer;
    Facet at;
} ValueCursor;

const char *subject_first(const Subject *subject, const char *key, ValueCursor *cursor);
const char *subject_next(ValueCursor *cursor);
#define VALUES_EACH(value, subject, key, cursor)                                                             \
    for (const char *(value) = subject_first(subject, key, cursor); (value); (value) = subject_next(cursor))

/* The first value, or NULL. */
const char *subject_get(const Subject *subject, const char *key);
/* Whether a facet that the subject lacks is unknown rather than absent. */
bool subject_may_have(const Subject *subject, const char *key);
/* Every facet but the built-in ones. */
Facets *subject_flatten(const Subject *subject);
