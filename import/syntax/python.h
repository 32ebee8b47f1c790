/* Python source as a tree that keeps byte spans. Nothing is executed. What the parser does not know becomes a
 * PY_OTHER node, so an importer can say that it passed it over. */
#pragma once

#include "base/error.h"
#include "base/listing.h"

/* The comments give `text` and `items`. */
typedef enum {
    PY_NAME,        /* the name; also True, False and None */
    PY_NUMBER,      /* as written */
    PY_STRING,      /* its value, with neighbours joined */
    PY_ATTRIBUTE,   /* the attribute; object */
    PY_CALL,        /* function, arguments... */
    PY_KEYWORD,     /* an argument's name; value */
    PY_SUBSCRIPT,   /* object, index */
    PY_TUPLE,       /* items... */
    PY_LIST,        /* items... */
    PY_SET,         /* items... */
    PY_DICT,        /* PY_PAIR (or a PY_UNARY `**`)... */
    PY_PAIR,        /* key, value */
    PY_UNARY,       /* not, -, +, ~, * or **; operand */
    PY_BINARY,      /* the operator, such as `|`, `and` or `not in`; left, right. `a < b < c` is an `and`. */
    PY_CONDITIONAL, /* value, condition, other value */
    PY_LAMBDA,      /* parameters as PY_NAME..., body */
    PY_OTHER,       /* a comprehension, a slice, an f-string or a simple statement of another kind */

    PY_BLOCK,    /* statements...; an expression can be one */
    PY_ASSIGN,   /* the operator, such as `=` or `|=`; target, value. An annotation is left out. */
    PY_IMPORT,   /* the module of `from M import`; PY_KEYWORD (the local name; the PY_NAME imported)... */
    PY_IF,       /* condition, block, and perhaps the block of `else`, in which an `elif` is a PY_IF */
    PY_FUNCTION, /* its name; PY_LIST of decorators, PY_OTHER for the parameters, block */
    PY_CLASS,    /* its name; PY_LIST of decorators, PY_LIST of bases, block */
    PY_COMPOUND, /* the keyword, such as for, with, try or except; block */

    /* Only from python_parse_deeply(). */
    PY_RETURN,        /* value */
    PY_COMPREHENSION, /* its variable; element, iterable. One with more to it than that stays a PY_OTHER. */
} PyKind;

typedef struct PyNode {
    PyKind kind;
    const char *text; /* never NULL */
    GPtrArray *items; /* never NULL */
    Span span;        /* with any parentheses around it; a decorator's leaves out the `@` */
    unsigned line;
    size_t mark;        /* the offset of an attribute's dot, a binary operator, or a closing bracket */
    unsigned mark_line; /* its line */
    unsigned height;
} PyNode;

typedef struct {
    const char *source; /* lent */
    PyNode *root;       /* a block */
    GPtrArray *nodes;
    const char *encoding; /* of the source; NULL for UTF-8 */

    GStringChunk *strings;
    GPtrArray *slabs;    /* the memory of the nodes */
    GPtrArray *no_items; /* shared by the nodes that have none */
} PyTree;

/* The text may be in any encoding that its coding line names. Spans count its bytes, and the texts of nodes
 * are UTF-8. Fails on the syntax errors of python_check.h. */
PyTree *python_parse(const char *path, const char *text, GError **error);
/* The same for a text that has no coding line of its own. `encoding` is that of a tree. */
PyTree *python_parse_encoded(const char *path, const char *text, const char *encoding, GError **error);
/* A part of the source that starts on `line`, with the spans and lines of the whole. NULL if it does not
 * parse. */
PyTree *python_parse_part(const PyTree *whole, Span part, unsigned line);
/* For following values through functions: a function's parameters also get a PY_NAME each, in order. */
PyTree *python_parse_deeply(const char *path, const char *text, GError **error);
void python_free(PyTree *tree);

static inline PyNode *py_item(const PyNode *node, guint index)
{
    return node->items->pdata[index];
}

static inline bool py_is(const PyNode *node, PyKind kind, const char *text)
{
    return node && node->kind == kind && g_str_equal(node->text, text);
}

/* A tuple, a list or a set that is written out. */
static inline bool py_is_display(const PyNode *node)
{
    return node->kind == PY_TUPLE || node->kind == PY_LIST || node->kind == PY_SET;
}

/* "a.b.c" for a name with attributes; else NULL. */
char *py_dotted_name(const PyNode *node);
bool py_is_named(const PyNode *node, const char *dotted_name);
/* The last part of the name of what is called, or of the name itself; else "". */
const char *py_callee(const PyNode *node);
/* A call's argument, by keyword or else by position (-1 for none); NULL if it is not given. */
const PyNode *py_argument(const PyNode *call, const char *keyword, int position);
/* A text that lives as long as the tree. */
const char *py_printf(PyTree *tree, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A part of the source, such as a comment, as valid UTF-8. */
char *py_span_text(const PyTree *tree, Span span);
/* Its source on one line. */
char *py_source(const PyTree *tree, const PyNode *node);
/* The source that the tree has no nodes for: all of a PY_OTHER, or the heading of a PY_COMPOUND. Else NULL.
 */
char *py_unparsed_source(const PyTree *tree, const PyNode *node);
/* The items of a display in brackets, or a call's arguments, none of which goes. */
Listing py_listing(const PyNode *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PyTree, python_free)
