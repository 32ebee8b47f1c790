/* The variables, calls or paths of a file that hold strings, and the choice of those that are a list. */
#pragma once

#include "import/guess/list_guess.h"

typedef struct {
    char *name;        /* as under `within` or `items`; it holds no quote of YAML's */
    ListStatus status; /* what its name says */
    bool is_for_tests; /* its name says that its strings are tests */
    StringTraits strings;
    StringTraits keys;  /* of the mappings whose values hold the strings */
    GPtrArray *sources; /* lines of `from`, such as "reason: why" */
} FoundPlace;

typedef struct {
    GPtrArray *all; /* in the order of the file */
    GHashTable *by_name;
} FoundPlaces;

FoundPlaces found_places_new(void);
void found_places_clear(FoundPlaces *places);
/* Adds it if it is new. */
FoundPlace *found_places_get(FoundPlaces *places, const char *name);

/* Describes the places that look like a list, under `key`. NULL if none does. */
ListGuess *found_places_describe(const FoundPlaces *places, const char *path, const char *format,
                                 const char *key);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FoundPlaces, found_places_clear)
