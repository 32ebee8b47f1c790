/* The words that raise a doubt, and where a text has them. */
#pragma once

#include "base/error.h"
#include "model/match/entry.h"

typedef struct DoubtWords DoubtWords;

typedef struct {
    DoubtKind kind;
    guint place; /* see DoubtSign */
    Span span;
    bool is_negated; /* it follows "no", "non" or "without" */
} DoubtHit;

DoubtWords *doubt_words_new(void);
void doubt_words_free(DoubtWords *words);
/* A number for the phrases that are spellings of one platform. */
guint doubt_words_new_place(DoubtWords *words);
/* A phrase is words in a row, and `a|b` is either word. Case and punctuation are ignored. */
bool doubt_words_add(DoubtWords *words, DoubtKind kind, guint place, const char *phrase, GError **error);
/* A DoubtHit for each phrase in `text`. The array is lent until a phrase is added. */
const GArray *doubt_words_find(const DoubtWords *words, const char *text);
/* Whether the name of a config, or the value of a tag, has one of the place's spellings. */
bool doubt_words_name_place(const DoubtWords *words, const char *name, guint place);
