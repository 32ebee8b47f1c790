/* Splits Python source into tokens. Comments, blank lines and line breaks inside brackets give none. */
#pragma once

#include "base/error.h"
#include "base/splice.h"
#include "import/syntax/python_words.h"

typedef enum { TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL, TOKEN_NEWLINE, TOKEN_END } TokenKind;

/* Python takes an indentation only if it means the same whether a tab is one column or up to eight. */
typedef struct {
    unsigned narrow, wide;
} Indent;

typedef struct {
    TokenKind kind;
    unsigned line;
    Span span;
    const PyWord *word; /* never NULL; its text is empty unless this is a keyword or a symbol */
    guint partner;      /* of an opening bracket: the index of its closing one */
    guint depth;        /* of the brackets that are open after it */
    Indent indent;      /* of its statement's first line */
} Token;

/* Ends with a TOKEN_END. Fails on a string or a bracket that is not closed, and on a stray character. */
GArray *python_tokenize(const char *path, const char *text, GError **error);

/* The same for a text in the encoding of a PyTree, which may be NULL. Spans count the text's own bytes. */
GArray *python_tokenize_encoded(const char *path, const char *text, const char *encoding, GError **error);

/* Whether it is this keyword or symbol. */
static inline bool token_is(const Token *token, const char *word)
{
    return memcmp(token->word->text, word, strlen(word) + 1) == 0;
}

static inline bool token_has(const Token *token, WordTraits trait)
{
    return (token->word->traits & trait) != 0;
}
