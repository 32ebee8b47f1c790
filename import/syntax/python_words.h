/* Python's keywords and symbols, and where each may stand. */
#pragma once

#include <glib.h>

/* How tightly an operator binds. */
typedef enum {
    LEVEL_NONE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_BIT_OR,
    LEVEL_XOR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN,
    LEVEL_POWER
} Level;

typedef enum {
    WORD_STARTS_VALUE = 1 << 0,
    WORD_ENDS_VALUE = 1 << 1,
    WORD_NEEDS_VALUE_BEFORE = 1 << 2,
    WORD_NEEDS_VALUE_AFTER = 1 << 3,
    WORD_NEVER_AFTER_VALUE = 1 << 4,
    WORD_ONLY_STARTS_STATEMENT = 1 << 5,
    WORD_STARTS_HEADING = 1 << 6, /* when it is the first on its line */
    WORD_OPENS = 1 << 7,
    WORD_CLOSES = 1 << 8,

    WORD_VALUE = WORD_STARTS_VALUE | WORD_ENDS_VALUE | WORD_NEVER_AFTER_VALUE,
} WordTraits;

typedef struct {
    char text[12];
    unsigned traits;
    Level level; /* as a binary operator */
} PyWord;

/* NULL for any other name. `match`, `case` and `type` are not keywords. */
const PyWord *python_keyword(const char *name, size_t length);
/* The longest one that the text starts with, or NULL. */
const PyWord *python_symbol(const char *at);
