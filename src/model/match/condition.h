/* The `when` of an entry: a three-valued expression over facets. */
#pragma once

#include "model/match/pattern.h"
#include "model/match/subject.h"

typedef enum {
    CONDITION_AND,
    CONDITION_OR,
    CONDITION_NOT,
    CONDITION_COMPARE, /* `in [..]` is an OR of these */
    CONDITION_SEARCH,  /* facet =~ "regex" */
    CONDITION_DEFINED, /* defined(facet) */
    CONDITION_OPAQUE,  /* unknown("text"): kept from a foreign list that could not be translated */
} ConditionKind;

typedef struct {
    ConditionKind kind;
    GPtrArray *operands;
    const char *key; /* interned */
    Relation relation;
    char *value;
    Pattern *regex;
} Condition;

Condition *condition_parse(const char *text, GError **error);
void condition_free(Condition *condition);
/* `text` as a quoted literal of the language. */
char *condition_quote(const char *text);

Truth condition_evaluate(const Condition *condition, const Subject *subject);
/* Calls `visit` on each comparison, search, defined() and unknown(). */
void condition_visit_leaves(const Condition *condition, void (*visit)(const Condition *, void *), void *data);
/* Whether it is false for every version in `supported`, which maps a facet to a range. */
bool condition_is_ruled_out(const Condition *condition, GHashTable *supported);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Condition, condition_free)
