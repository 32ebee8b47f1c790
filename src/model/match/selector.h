/* The `match` of an entry, or one of its `except`s: for each facet, the patterns of which any will do. */
#pragma once

#include "model/match/pattern.h"
#include "model/match/subject.h"

typedef struct PatternTable PatternTable;

typedef struct {
    const char *key; /* interned */
    GPtrArray *patterns;
    PatternTable *table; /* for many patterns; made at the first match, even through a const pointer */
} Clause;

typedef struct {
    GArray *clauses;
} Selector;

Selector *selector_new(void);
void selector_free(Selector *selector);
/* Adds an alternative for `key`. Dtype spellings are unified, and a node id becomes a test's identity. */
bool selector_add(Selector *selector, const char *key, PatternKind kind, const char *text, GError **error);
/* These copy. */
void selector_add_pattern(Selector *selector, const char *key, const Pattern *pattern);
void selector_add_clause(Selector *selector, const Clause *clause);
/* NULL if the selector does not name the facet. */
const Clause *selector_clause(const Selector *selector, const char *key);

Truth clause_accepts(const Clause *clause, const char *value);
Truth selector_matches(const Selector *selector, const Subject *subject);
/* Whether the pattern stands for one test, by its name or its identity. */
bool pattern_names_test(const Pattern *pattern, const char *key);
/* Whether it matches only tests that it names one by one. */
bool selector_names_tests(const Selector *selector);
/* For people: "op=Cast dtype=float16|bfloat16 name~^test_cast". */
char *selector_describe(const Selector *selector);
void selector_append_description(const Selector *selector, GString *text);

static inline const Clause *selector_at(const Selector *selector, guint index)
{
    return &g_array_index(selector->clauses, Clause, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selector, selector_free)
