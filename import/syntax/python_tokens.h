/* Splits Python source into tokens. Comments, blank lines and line breaks inside brackets give none. */
#pragma once

#include "base/error.h"
#include "base/splice.h"

typedef enum { TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL, TOKEN_NEWLINE, TOKEN_END } TokenKind;

typedef struct {
    TokenKind kind;
    Span span;
    unsigned line;
    guint partner; /* of an opening bracket: the index of its closing one */
} Token;

/* Ends with a TOKEN_END. Fails on a string or a bracket that is not closed. */
GArray *python_tokenize(const char *path, const char *text, GError **error);
