#include "import/syntax/python_parser.h"
#include "import/syntax/python_strings.h"

static PyNode *parse_operation(PyParser *parser, Level least);
static PyNode *parse_strings(PyParser *parser);

static void set_mark(PyNode *node, const Token *token)
{
    node->mark = token->span.start;
    node->mark_line = token->line;
}

/* An expression, or `name=expression`. */
static PyNode *parse_argument(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *value = py_parse_expression(parser);
    if (!value || value->kind != PY_NAME || !py_take(parser, "="))
        return value;
    PyNode *keyword = py_begin(parser, PY_KEYWORD, first);
    keyword->text = value->text;
    return py_finish_with(parser, keyword, py_parse_expression(parser));
}

/* Between braces an item may also be `key: value`. */
static PyNode *parse_braced_item(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *key = parse_argument(parser);
    if (!key || key->kind == PY_KEYWORD || !py_take(parser, ":"))
        return key;
    PyNode *pair = py_begin(parser, PY_PAIR, first);
    py_append(parser, pair, key);
    return py_finish_with(parser, pair, py_parse_expression(parser));
}

/* At the `for` after `element`. */
static PyNode *parse_comprehension(PyParser *parser, const Token *first, PyNode *element)
{
    PyNode *node = py_begin(parser, PY_COMPREHENSION, first);
    parser->at++;
    if (parser->at->kind != TOKEN_NAME)
        return NULL;
    node->text = py_take_text(parser);
    if (!py_take(parser, "in") || !py_append(parser, node, element))
        return NULL;
    return py_finish_with(parser, node, parse_operation(parser, LEVEL_OR));
}

static PyNode *parse_item(PyParser *parser, const PyNode *display)
{
    /* A long list is made of these, and they need not descend through every level of expression. */
    if (parser->at->kind == TOKEN_STRING && *parser->at[1].word->text == ',')
        return parse_strings(parser);
    return display->kind == PY_SET ? parse_braced_item(parser) : parse_argument(parser);
}

void py_parse_items(PyParser *parser, PyNode *node)
{
    const Token *close = parser->tokens + parser->at->partner;
    parser->at++;
    while (parser->at < close) {
        const Token *first = parser->at;
        PyNode *item = parse_item(parser, node);
        if (item && parser->is_deep && py_at(parser, "for"))
            item = parse_comprehension(parser, first, item);
        if (!item || (parser->at < close && !py_at(parser, ","))) {
            parser->at = close;
            item = py_finish(parser, py_begin(parser, PY_OTHER, first));
        }
        py_append(parser, node, item);
        py_take(parser, ",");
    }
    set_mark(node, close);
    parser->at = close + 1;
    py_finish(parser, node);
}

static PyNode *parse_display(PyParser *parser)
{
    PyKind kind = PY_SET;
    if (py_at(parser, "("))
        kind = PY_TUPLE;
    else if (py_at(parser, "["))
        kind = PY_LIST;
    PyNode *node = py_begin(parser, kind, parser->at);
    py_parse_items(parser, node);
    PyNode *first = node->items->len ? py_item(node, 0) : NULL;
    if (kind == PY_SET && (!first || first->kind == PY_PAIR || py_is(first, PY_UNARY, "**")))
        node->kind = PY_DICT;
    if (kind != PY_TUPLE || node->items->len != 1 || parser->tree->source[parser->at[-2].span.start] == ',')
        return node;
    /* One item with no comma is not a tuple, but a value in parentheses. */
    first->span = node->span;
    return first;
}

static PyNode *parse_strings(PyParser *parser)
{
    PyNode *node = py_begin(parser, PY_STRING, parser->at);
    GString *value = g_string_truncate(parser->scratch, 0);
    for (; parser->at->kind == TOKEN_STRING; parser->at++)
        if (!python_decode_string(parser->tree->source, parser->at->span, value))
            node->kind = PY_OTHER;
    node->text = g_string_chunk_insert(parser->tree->strings, value->str);
    return py_finish(parser, node);
}

static PyNode *parse_atom(PyParser *parser)
{
    if (parser->at->partner)
        return parse_display(parser);
    if (parser->at->kind == TOKEN_STRING)
        return parse_strings(parser);
    if (parser->at->kind != TOKEN_NAME && parser->at->kind != TOKEN_NUMBER && !py_at(parser, "..."))
        return NULL;
    PyNode *node = py_begin(parser, parser->at->kind == TOKEN_NUMBER ? PY_NUMBER : PY_NAME, parser->at);
    node->text = py_take_text(parser);
    return node;
}

/* What the next token makes of the expression before it; PY_OTHER if nothing. */
static PyKind suffix_here(const PyParser *parser)
{
    if (py_at(parser, "("))
        return PY_CALL;
    if (py_at(parser, "["))
        return PY_SUBSCRIPT;
    if (py_at(parser, ".") && parser->at[1].kind == TOKEN_NAME)
        return PY_ATTRIBUTE;
    return PY_OTHER;
}

static PyNode *parse_primary(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *node = parse_atom(parser);
    while (node && suffix_here(parser) != PY_OTHER) {
        PyNode *outer = py_begin(parser, suffix_here(parser), first);
        if (!py_append(parser, outer, node))
            return NULL;
        if (outer->kind == PY_ATTRIBUTE) {
            set_mark(outer, parser->at++);
            outer->text = py_take_text(parser);
        } else {
            py_parse_items(parser, outer);
        }
        if (outer->kind == PY_SUBSCRIPT && outer->items->len != 2)
            outer->kind = PY_OTHER;
        node = py_finish(parser, outer);
    }
    return node;
}

static PyNode *parse_unary(PyParser *parser)
{
    Level level;
    if (py_at(parser, "not"))
        level = LEVEL_NOT;
    else if (py_at(parser, "*") || py_at(parser, "**"))
        level = LEVEL_BIT_OR;
    else if (py_at(parser, "-") || py_at(parser, "+") || py_at(parser, "~"))
        level = LEVEL_SIGN;
    else
        return parse_primary(parser);
    PyNode *node = py_begin(parser, PY_UNARY, parser->at);
    node->text = py_take_text(parser);
    return py_finish_with(parser, node, parse_operation(parser, level));
}

static const char *take_operator(PyParser *parser)
{
    const char *symbol = py_take_text(parser);
    if (g_str_equal(symbol, "not") && py_take(parser, "in"))
        return "not in";
    if (g_str_equal(symbol, "is") && py_take(parser, "not"))
        return "is not";
    return symbol;
}

static PyNode *join(PyParser *parser, const Token *first, const char *symbol, PyNode *left, PyNode *right)
{
    PyNode *node = py_begin(parser, PY_BINARY, first);
    node->text = symbol;
    if (!py_append(parser, node, left))
        return NULL;
    return py_finish_with(parser, node, right);
}

static PyNode *parse_operation(PyParser *parser, Level least)
{
    if (!py_descend(parser))
        return NULL;
    const Token *first = parser->at;
    PyNode *left = parse_unary(parser);
    PyNode *compared = NULL; /* the `b` of `a < b`, for a `< c` that may follow */
    while (left) {
        Level level = parser->at->word->level;
        if (level < least)
            break;
        const Token *place = parser->at;
        const char *symbol = take_operator(parser);
        PyNode *right = parse_operation(parser, level == LEVEL_POWER ? LEVEL_SIGN : level + 1);
        if (level == LEVEL_COMPARE && compared)
            left = join(parser, first, "and", left, join(parser, first, symbol, compared, right));
        else
            left = join(parser, first, symbol, left, right);
        compared = level == LEVEL_COMPARE ? right : NULL;
        if (left)
            set_mark(left, place);
    }
    parser->depth--;
    return left;
}

static PyNode *parse_lambda(PyParser *parser)
{
    PyNode *node = py_begin(parser, PY_LAMBDA, parser->at++);
    while (!py_take(parser, ":")) {
        if (parser->is_deep && (py_take(parser, "*") || py_take(parser, "/") || py_take(parser, ",")))
            continue;
        if (!py_append(parser, node, parse_argument(parser)))
            return NULL;
        py_take(parser, ",");
    }
    return py_finish_with(parser, node, py_parse_expression(parser));
}

static PyNode *parse_conditional(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *value = parse_operation(parser, LEVEL_OR);
    if (!value || !py_take(parser, "if"))
        return value;
    PyNode *node = py_begin(parser, PY_CONDITIONAL, first);
    if (!py_append(parser, node, value) || !py_append(parser, node, parse_operation(parser, LEVEL_OR)))
        return NULL;
    if (!py_take(parser, "else"))
        return NULL;
    return py_finish_with(parser, node, py_parse_expression(parser));
}

PyNode *py_parse_expression(PyParser *parser)
{
    if (!py_descend(parser))
        return NULL;
    PyNode *node = py_at(parser, "lambda") ? parse_lambda(parser) : parse_conditional(parser);
    parser->depth--;
    return node;
}

PyNode *py_parse_expressions(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *item = py_parse_expression(parser);
    if (!item || !py_at(parser, ","))
        return item;
    PyNode *tuple = py_begin(parser, PY_TUPLE, first);
    while (py_append(parser, tuple, item) && py_take(parser, ","))
        item = py_parse_expression(parser);
    py_finish(parser, tuple);
    tuple->mark = tuple->span.end;
    return tuple;
}
