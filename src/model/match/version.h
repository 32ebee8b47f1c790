/* Ordering of versions and numbers, and ranges of them such as ">=9,<13". */
#pragma once

#include "base/error.h"
#include "model/match/truth.h"

typedef enum {
    RELATION_EQUAL,
    RELATION_NOT_EQUAL,
    RELATION_AT_MOST,
    RELATION_AT_LEAST,
    RELATION_LESS,
    RELATION_GREATER,
} Relation;

/* Indexed by relation; ends with NULL. */
extern const char *const relation_symbols[];

/* Steps `text` over a relation's symbol, if it starts with one. */
bool relation_parse(const char **text, Relation *relation);
bool relation_holds(Relation relation, int order);

static inline bool relation_is_order(Relation relation)
{
    return relation != RELATION_EQUAL && relation != RELATION_NOT_EQUAL;
}

/* Sets `order` like strcmp, or returns false if one side is neither a version nor a number. 0.5 and 0.25
 * are both, and order differently: they are numbers for a sample's arguments, and versions for other keys. */
bool version_compare(const char *key, const char *a, const char *b, int *order);
/* Whether version_compare() can order this value. */
bool version_has_order(const char *key, const char *value);
/* Whether it is a version that is all digits or has a dot. A hash such as 12a3 parses too, by chance. */
bool version_is_meant(const char *text);

typedef struct {
    Relation relation;
    char *limit;
} Bound;

/* A range is a GArray of Bound, all of which must hold. */
bool range_is_meant(const char *text);
GArray *range_parse(const char *text, GError **error);
/* Unknown if the value cannot be ordered. */
Truth range_contains(const GArray *range, const char *key, const char *value);
