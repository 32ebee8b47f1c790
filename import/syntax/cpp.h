/* C and C++ as tokens with spans. Nothing is expanded or left out: each token knows the `#if` it is under. */
#pragma once

#include "import/syntax/cpp_tokens.h"

typedef struct {
    const char *name; /* such as "define"; may be empty */
    GArray *tokens;   /* those after the name */
    Span span;        /* from the `#` to its last token */
    unsigned line;
    guint index;
    const CppBranch *branch; /* the one around it, and never one that it starts or ends */
} CppDirective;

/* The lines from an `#if`, `#elif` or `#else` to the next of these, or to `#endif`. */
struct CppBranch {
    const CppDirective *start, *end;
    const CppBranch *previous; /* of the same `#if`, or NULL */
};

typedef struct {
    const char *text;      /* lent */
    GArray *tokens;        /* those outside directives */
    GPtrArray *directives; /* of CppDirective */
    GArray *comments;      /* of Span */
    GPtrArray *branches;
    GStringChunk *strings;
} CppSource;

/* Fails on a comment, a raw string or an `#if` that does not end. A lone quote is a
 * punctuator, as `#if 0` may hold any text. */
CppSource *cpp_parse(const char *path, const char *text, GError **error);
void cpp_source_free(CppSource *source);

/* Outside the array it is of kind CPP_END, with an empty text. */
const CppToken *cpp_token(const GArray *tokens, guint index);
/* The index of the parenthesis or brace that closes the one at `open`, or the array's length. */
guint cpp_find_closing(const GArray *tokens, guint open);
/* What a string literal stands for. Escapes by number stay as they are written. */
char *cpp_string_value(const CppToken *token);

static inline bool cpp_is(const GArray *tokens, guint index, const char *text)
{
    return g_str_equal(cpp_token(tokens, index)->text, text);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CppSource, cpp_source_free)
