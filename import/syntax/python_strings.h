/* Python's string literals: where one ends, and what it holds. */
#pragma once

#include "base/splice.h"

/* The length of the name, keyword or run of digits that starts here. */
static inline size_t python_word_length(const char *at)
{
    size_t length = 0;
    while (g_ascii_isalnum(at[length]) || at[length] == '_' || (unsigned char)at[length] >= 0x80)
        length++;
    return length;
}

bool python_is_at_string(const char *at);
/* With its prefix, and for an f-string or a t-string with all that its fields hold. 0 if it is not closed. */
size_t python_string_length(const char *start);
/* Appends the value of a string token. False for an f-string with a field, or an escape that is not known. */
bool python_decode_string(const char *text, Span token, GString *value);
/* A literal for `text`, between two of `quote`. */
char *python_quote(const char *text, char quote);
/* The first quote character of the literal at `start`, for writing others like it. */
char python_quote_of(const char *start);
