/* What the parser, the printer and the builders of conditions must agree on. */
#pragma once

#include "model/match/condition.h"

/* A node with no key, value or operands yet. */
Condition *condition_new(ConditionKind kind);

/* The length of the unquoted word that `text` starts with. */
static inline size_t condition_word_length(const char *text)
{
    return strcspn(text, " \t\r\n()[],<>=!~&|'\"");
}

static inline bool condition_is_keyword(const char *word)
{
    static const char *const keywords[] = {"and", "or", "not", "in", NULL};
    return g_strv_contains(keywords, word);
}
