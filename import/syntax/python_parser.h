/* What the parsers of Python's expressions and statements share. */
#pragma once

#include "import/syntax/python.h"
#include "import/syntax/python_tokens.h"

enum { PY_MOST_HEIGHT = 400 };

typedef struct {
    PyTree *tree;
    const Token *tokens, *at;
    GString *scratch;
    bool is_deep; /* see python_parse_deeply() */
    unsigned depth;
    unsigned too_deep_line; /* 0 while all is well */
} PyParser;

/* Whether the next token is this keyword or symbol. */
static inline bool py_at(const PyParser *parser, const char *word)
{
    return token_is(parser->at, word);
}

static inline bool py_take(PyParser *parser, const char *word)
{
    if (!py_at(parser, word))
        return false;
    parser->at++;
    return true;
}

/* Steps over one token, or over a bracket with all that is in it. */
void py_skip(PyParser *parser);
/* Steps over a token, and lends its text. */
const char *py_take_text(PyParser *parser);

/* Goes one level deeper; come back with `parser->depth--`. Once the limit on nesting has been passed, it
 * always returns false and stays where it is. */
bool py_descend(PyParser *parser);

PyNode *py_begin(PyParser *parser, PyKind kind, const Token *first);
/* False for a NULL item. */
bool py_append(PyParser *parser, PyNode *node, PyNode *item);
/* Ends its span at the last token taken. */
PyNode *py_finish(const PyParser *parser, PyNode *node);
/* Appends the item and finishes the node. NULL if the item could not be appended. */
PyNode *py_finish_with(PyParser *parser, PyNode *node, PyNode *last_item);

/* NULL if the tokens are no expression. The second also takes a tuple without parentheses. */
PyNode *py_parse_expression(PyParser *parser);
PyNode *py_parse_expressions(PyParser *parser);
/* At an opening bracket: appends what is in it to `node`. */
void py_parse_items(PyParser *parser, PyNode *node);
/* The statements from here on that are indented by at least this much. */
PyNode *py_parse_block(PyParser *parser, size_t indent);
