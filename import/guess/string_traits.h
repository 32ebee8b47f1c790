/* What the strings of a list look like, and what that suggests about how its harness uses them. */
#pragma once

#include "model/match/description.h"

typedef enum {
    TRAIT_NAME, /* it is no prose */
    TRAIT_TEST_NAME,
    TRAIT_REGEX,
    TRAIT_GLOB,
    TRAIT_FRAGMENT, /* it is only a part of a node id */
    TRAIT_NODE_ID,
    TRAIT_IN_MODULE,
    TRAIT_METHOD,
    TRAIT_PYTHON_FILE,
    TRAIT_STATUS,
    TRAIT_REQUIREMENT,
    TRAIT_COUNT
} Trait;

typedef struct {
    guint total;
    guint counts[TRAIT_COUNT];
} StringTraits;

/* As a regex: the words for a status that a description knows by itself. */
#define STATUS_WORDS "(?i:xfail|fail|failure|crash|timeout|skip|skipped|disabled|flaky|flake)"

void string_traits_add(StringTraits *traits, const char *text);
void string_traits_merge(StringTraits *traits, const StringTraits *more);
/* Whether more than half of the strings have it. */
bool string_traits_mostly(const StringTraits *traits, Trait trait);
Matching string_traits_matching(const StringTraits *traits);
Against string_traits_against(const StringTraits *traits);

/* What the name of a variable, a key or a file says about its tests; STATUS_NONE if it is not that of a mask.
 */
ListStatus status_in_name(const char *name);
