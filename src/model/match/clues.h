/* The texts by which entries can be looked up, and how many entries share each. */
#pragma once

#include "model/match/selector.h"

typedef enum { CLUE_WHOLE, CLUE_START, CLUE_INSIDE } CluePlace;

typedef struct {
    const char *key; /* interned */
    CluePlace place;
    char *text;
    guint sharers;

    /* A shelf fills these. */
    bool is_sought;
    GPtrArray *entries;     /* those that need only this clue, or NULL */
    GHashTable *by_partner; /* Clue -> the entries that need both, or NULL */
} Clue;

/* A set that owns its clues. */
GHashTable *clues_new(void);
/* For each way to meet the clause, an array of the clues that it needs, which are added to the set. NULL if a
 * way needs none. */
GPtrArray *clues_of_clause(GHashTable *clues, const Clause *clause);
/* Puts first the clue that is likely to let the fewest entries through. */
int clue_compare_indirect(const void *a, const void *b);
/* Whether it is too short or too common to be the only clue of an entry. */
bool clue_is_weak(const Clue *clue);
