/* Building the tree, and reading it. */
#include "import/syntax/python_parser.h"

bool py_at(const PyParser *parser, const char *text)
{
    Span span = parser->at->span;
    return span.end - span.start == strlen(text) &&
           strncmp(parser->tree->source + span.start, text, strlen(text)) == 0;
}

bool py_take(PyParser *parser, const char *text)
{
    bool found = py_at(parser, text);
    parser->at += found;
    return found;
}

void py_skip(PyParser *parser)
{
    parser->at = (parser->at->partner ? parser->tokens + parser->at->partner : parser->at) + 1;
}

const char *py_take_text(PyParser *parser)
{
    Span span = parser->at++->span;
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
    return check_height(parser, parser->depth + 1) && ++parser->depth;
}

PyNode *py_begin(PyParser *parser, PyKind kind, const Token *first)
{
    PyNode *node = g_new(PyNode, 1);
    *node = (PyNode){kind, "", g_ptr_array_new(), first->span, first->line};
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
    const Token *last = parser->at - (parser->at > parser->tokens);
    node->span.end = MAX(node->span.start, (last - (last->kind == TOKEN_NEWLINE))->span.end);
    return node;
}

void python_free(PyTree *tree)
{
    for (guint i = 0; i < tree->nodes->len; i++)
        g_ptr_array_unref(((PyNode *)tree->nodes->pdata[i])->items);
    g_ptr_array_unref(tree->nodes);
    g_string_chunk_free(tree->strings);
    g_free(tree);
}

char *py_dotted_name(const PyNode *node)
{
    if (node->kind == PY_NAME)
        return g_strdup(node->text);
    g_autofree char *object = node->kind == PY_ATTRIBUTE ? py_dotted_name(py_item(node, 0)) : NULL;
    return object ? g_strconcat(object, ".", node->text, NULL) : NULL;
}

const char *py_callee(const PyNode *node)
{
    const PyNode *name = node->kind == PY_CALL ? py_item(node, 0) : node;
    return name->kind == PY_NAME || name->kind == PY_ATTRIBUTE ? name->text : "";
}

const PyNode *py_argument(const PyNode *call, const char *keyword, int position)
{
    for (guint i = 1; call->kind == PY_CALL && i < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (argument->kind == PY_KEYWORD ? g_strcmp0(argument->text, keyword) == 0 : (int)i - 1 == position)
            return argument->kind == PY_KEYWORD ? py_item(argument, 0) : argument;
    }
    return NULL;
}

char *py_source(const PyTree *tree, const PyNode *node)
{
    GString *line = g_string_new(NULL);
    for (const char *at = tree->source + node->span.start; at < tree->source + node->span.end; at++)
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[1]))
            g_string_append_c(line, g_ascii_isspace(*at) ? ' ' : *at);
    return g_string_free(line, FALSE);
}

Listing py_listing(const PyNode *node)
{
    Listing listing = listing_with_commas("#", node->mark);
    for (guint i = node->kind == PY_CALL; i < node->items->len; i++)
        listing_add(&listing, py_item(node, i)->span, false);
    return listing;
}
