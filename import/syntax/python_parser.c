#include "import/syntax/python_parser.h"

enum { NODES_IN_SLAB = 256 };

void py_skip(PyParser *parser)
{
    if (parser->at->partner)
        parser->at = parser->tokens + parser->at->partner;
    parser->at++;
}

const char *py_take_text(PyParser *parser)
{
    const Token *token = parser->at++;
    if (*token->word->text)
        return token->word->text;
    const char *text =
        g_string_chunk_insert_len(parser->tree->strings, parser->tree->source + token->span.start,
                                  (gssize)(token->span.end - token->span.start));
    if (token->kind != TOKEN_NAME || g_str_is_ascii(text))
        return text;
    /* This is the name that Python knows, and so the one that tests are reported by. */
    g_autofree char *normal = g_utf8_normalize(text, -1, G_NORMALIZE_NFKC);
    return g_string_chunk_insert(parser->tree->strings, normal);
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
    PyTree *tree = parser->tree;
    guint place = tree->nodes->len % NODES_IN_SLAB;
    if (place == 0)
        g_ptr_array_add(tree->slabs, g_new(PyNode, NODES_IN_SLAB));
    PyNode *node = (PyNode *)tree->slabs->pdata[tree->slabs->len - 1] + place;
    *node = (PyNode){
        .kind = kind,
        .text = "",
        .items = tree->no_items,
        .span = first->span,
        .line = first->line,
    };
    g_ptr_array_add(tree->nodes, node);
    return node;
}

bool py_append(PyParser *parser, PyNode *node, PyNode *item)
{
    if (!item)
        return false;
    if (node->items == parser->tree->no_items)
        node->items = g_ptr_array_new();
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
