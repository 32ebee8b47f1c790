/* Cuts C++ into tokens and comments, one at a time. */
#pragma once

#include "base/error.h"
#include "base/splice.h"

typedef enum { CPP_END, CPP_NAME, CPP_NUMBER, CPP_STRING, CPP_CHARACTER, CPP_PUNCTUATOR } CppKind;

typedef struct CppBranch CppBranch;

typedef struct {
    CppKind kind;
    const char *text; /* without line splices; a punctuator is one character */
    Span span;
    unsigned line;
    const CppBranch *branch; /* NULL outside any `#if` */
} CppToken;

typedef struct {
    const char *text;
    GArray *comments;      /* it adds a Span for each */
    GStringChunk *strings; /* for the tokens' texts */
    const char *at;
    unsigned line;
    bool starts_line; /* the last token is the first of its line, with spliced lines as one */
    GString *word;
} CppLexer;

/* The last token is of kind CPP_END. On failure `token->line` tells where. */
bool cpp_lexer_next(CppLexer *lexer, CppToken *token, GError **error);
