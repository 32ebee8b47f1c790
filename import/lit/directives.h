/* Finds XFAIL: and UNSUPPORTED: as lit does: anywhere in a line, unless another keyword comes before. */
#pragma once

#include "import/common/remarks.h"

/* What commas, or `||` outside parentheses, set apart. */
typedef struct {
    char *text;
    Span span;
    unsigned line;
} LitItem;

/* One line, or several that are joined by backslashes. */
typedef struct {
    Expect expect;
    unsigned line;
    GArray *keywords; /* of Span, one on each line */
    GArray *items;    /* of LitItem */
    bool is_cut_off;  /* its last line ends with a backslash */
} LitDirective;

GPtrArray *lit_directives_find(const char *text);
/* The comment lines just above it. */
Remarks lit_directive_remarks(const char *text, const LitDirective *directive);
/* What comes before the keyword on its line, if that is no more than the start of a comment. Else NULL. */
char *lit_comment_start(const char *text, Span keyword);

static inline const LitItem *lit_item(const LitDirective *directive, guint index)
{
    return &g_array_index(directive->items, LitItem, index);
}

static inline Span lit_keyword(const LitDirective *directive, guint index)
{
    return g_array_index(directive->keywords, Span, index);
}
