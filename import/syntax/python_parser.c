#include "import/syntax/python_parser.h"

bool py_at(const PyParser *parser, const char *text)
{
    Span span = parser->at->span;
    return span.end - span.start == strlen(text) &&
           strncmp(parser->tree->source + span.start, text, strlen(text)) == 0;
}

bool py_take(PyParser *parser, const char *text)
{
    if (!py_at(parser, text))
        return false;
    parser->at++;
    return true;
}

void py_skip(PyParser *parser)
{
    if (parser->at->partner)
        parser->at = parser->tokens + parser->at->partner;
    parser->at++;
}

const char *py_take_text(PyParser *parser)
{
    Span span = parser->at->span;
    parser->at++;
    return g_string_chunk_insert_len(parser->tree->strings, parser->tree->source + span.start,
                                     (gssize)(span.end - span.start));
}

static bool check_height(PyParser *parser, unsigned height)
{
    if (height > PY_MOST_HEIGHT && !parser->too_deep_line)
        parser->too_deep_line = parser->at->line;
    return !parser->too_deep_line;
}

bool py_descend(PyParser *parser)
{
    if (!check_height(parser, parser->depth + 1))
        return false;
    parser->depth++;
    return true;
}

PyNode *py_begin(PyParser *parser, PyKind kind, const Token *first)
{
    PyNode *node = g_new(PyNode, 1);
    *node = (PyNode){
        .kind = kind,
        .text = "",
        .items = g_ptr_array_new(),
        .span = first->span,
        .line = first->line,
    };
    g_ptr_array_add(parser->tree->nodes, node);
    return node;
}

bool py_append(PyParser *parser, PyNode *node, PyNode *item)
{
    if (!item)
        return false;
    g_ptr_array_add(node->items, item);
    node->height = MAX(node->height, item->height + 1);
    return check_height(parser, node->height);
}

PyNode *py_finish(const PyParser *parser, PyNode *node)
{
    const Token *last = parser->at;
    if (last > parser->tokens)
        last--;
    if (last->kind == TOKEN_NEWLINE)
        last--;
    node->span.end = MAX(node->span.start, last->span.end);
    return node;
}

PyNode *py_finish_with(PyParser *parser, PyNode *node, PyNode *last_item)
{
    if (!py_append(parser, node, last_item))
        return NULL;
    return py_finish(parser, node);
}
