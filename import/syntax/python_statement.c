#include "import/syntax/python_parser.h"

static bool at_line_end(const PyParser *parser)
{
    return parser->at->kind >= TOKEN_NEWLINE;
}

static void skip_newline(PyParser *parser)
{
    if (parser->at->kind == TOKEN_NEWLINE)
        parser->at++;
}

static size_t indent_here(const PyParser *parser)
{
    return parser->at->indent.narrow;
}

static PyNode *parse_import(PyParser *parser)
{
    PyNode *node = py_begin(parser, PY_IMPORT, parser->at++);
    g_autoptr(GString) module = g_string_new(NULL);
    while (!at_line_end(parser) && !py_take(parser, "import"))
        g_string_append(module, py_take_text(parser));
    node->text = g_string_chunk_insert(parser->tree->strings, module->str);
    bool is_bracketed = py_take(parser, "(");
    while (parser->at->kind == TOKEN_NAME || py_at(parser, "*")) {
        PyNode *local = py_begin(parser, PY_KEYWORD, parser->at);
        PyNode *name = py_begin(parser, PY_NAME, parser->at);
        name->text = py_take_text(parser);
        local->text = name->text;
        if (py_take(parser, "as") && parser->at->kind == TOKEN_NAME)
            local->text = py_take_text(parser);
        py_append(parser, local, name);
        py_append(parser, node, py_finish(parser, local));
        py_take(parser, ",");
    }
    if (is_bracketed && !py_take(parser, ")"))
        return NULL;
    return py_finish(parser, node);
}

static PyNode *parse_assignment(PyParser *parser)
{
    const Token *first = parser->at;
    if (parser->is_deep && py_take(parser, "return")) {
        PyNode *statement = py_begin(parser, PY_RETURN, first);
        return py_finish_with(parser, statement, py_parse_expressions(parser));
    }
    PyNode *target = py_parse_expressions(parser);
    if (!target || (py_take(parser, ":") && !py_parse_expression(parser)))
        return NULL;
    if (parser->at->kind != TOKEN_SYMBOL || parser->tree->source[parser->at->span.end - 1] != '=')
        return target;
    PyNode *node = py_begin(parser, PY_ASSIGN, first);
    node->text = py_take_text(parser);
    if (!py_append(parser, node, target))
        return NULL;
    return py_finish_with(parser, node, py_parse_expressions(parser));
}

static void parse_simple_line(PyParser *parser, PyNode *block)
{
    do {
        const Token *first = parser->at;
        PyNode *node = py_at(parser, "from") ? parse_import(parser) : parse_assignment(parser);
        if (!node || !(at_line_end(parser) || py_at(parser, ";"))) {
            parser->at = first;
            while (!at_line_end(parser) && !py_at(parser, ";"))
                py_skip(parser);
            node = py_finish(parser, py_begin(parser, PY_OTHER, first));
        }
        py_append(parser, block, node);
    } while (py_take(parser, ";") && !at_line_end(parser));
    skip_newline(parser);
}

/* Steps over the rest of a heading, and parses what is under it. */
static PyNode *parse_body(PyParser *parser, size_t indent)
{
    while (!at_line_end(parser) && !py_take(parser, ":"))
        py_skip(parser);
    if (at_line_end(parser)) {
        skip_newline(parser);
        return py_parse_block(parser, indent + 1);
    }
    PyNode *block = py_begin(parser, PY_BLOCK, parser->at);
    parse_simple_line(parser, block);
    return py_finish(parser, block);
}

static PyNode *parse_if(PyParser *parser, size_t indent)
{
    PyNode *node = py_begin(parser, PY_IF, parser->at++);
    const Token *first = parser->at;
    PyNode *condition = py_parse_expression(parser);
    if (!condition || !py_at(parser, ":")) {
        parser->at = first;
        while (!at_line_end(parser) && !py_at(parser, ":"))
            py_skip(parser);
        condition = py_finish(parser, py_begin(parser, PY_OTHER, first));
    }
    py_append(parser, node, condition);
    py_append(parser, node, parse_body(parser, indent));
    if (indent_here(parser) == indent && py_at(parser, "else")) {
        py_append(parser, node, parse_body(parser, indent));
    } else if (indent_here(parser) == indent && py_at(parser, "elif") && py_descend(parser)) {
        PyNode *rest = py_begin(parser, PY_BLOCK, parser->at);
        py_append(parser, rest, parse_if(parser, indent));
        py_append(parser, node, py_finish(parser, rest));
        parser->depth--;
    }
    return py_finish(parser, node);
}

/* The node stands for the whole line, as an editor removes it whole. */
static PyNode *parse_decorator(PyParser *parser)
{
    const Token *first = parser->at;
    PyNode *node = py_parse_expression(parser);
    if (!node || !at_line_end(parser)) {
        parser->at = first;
        while (!at_line_end(parser))
            py_skip(parser);
        node = py_finish(parser, py_begin(parser, PY_OTHER, first));
    }
    skip_newline(parser);
    return node;
}

/* At the opening bracket. A `*` is kept as a name, as it ends the positions. */
static void parse_parameter_names(PyParser *parser, PyNode *heading)
{
    const Token *close = parser->tokens + parser->at->partner;
    parser->at++;
    while (parser->at < close) {
        if (parser->at->kind == TOKEN_NAME || py_at(parser, "*")) {
            PyNode *name = py_begin(parser, PY_NAME, parser->at);
            name->text = py_take_text(parser);
            py_append(parser, heading, name);
        }
        while (parser->at < close && !py_take(parser, ","))
            py_skip(parser);
    }
    parser->at = close + 1;
    py_finish(parser, heading);
}

static PyNode *parse_definition(PyParser *parser, size_t indent)
{
    PyNode *node = py_begin(parser, PY_FUNCTION, parser->at);
    PyNode *decorators = py_begin(parser, PY_LIST, parser->at);
    while (py_take(parser, "@"))
        py_append(parser, decorators, parse_decorator(parser));
    py_append(parser, node, py_finish(parser, decorators));
    py_take(parser, "async");
    node->kind = py_at(parser, "class") ? PY_CLASS : PY_FUNCTION;
    if ((py_take(parser, "class") || py_take(parser, "def")) && parser->at->kind == TOKEN_NAME)
        node->text = py_take_text(parser);
    if (py_at(parser, "[")) /* type parameters */
        py_skip(parser);
    PyNode *heading = py_begin(parser, node->kind == PY_CLASS ? PY_LIST : PY_OTHER, parser->at);
    if (node->kind == PY_CLASS && py_at(parser, "("))
        py_parse_items(parser, heading);
    else if (parser->is_deep && py_at(parser, "("))
        parse_parameter_names(parser, heading);
    py_append(parser, node, heading);
    py_append(parser, node, parse_body(parser, indent));
    return py_finish(parser, node);
}

static bool at_compound(const PyParser *parser)
{
    if (token_has(parser->at, WORD_STARTS_HEADING))
        return true;
    /* `match` and `case` are also names. */
    const Token *last = parser->at;
    while (last[1].kind < TOKEN_NEWLINE)
        last++;
    return parser->at->kind == TOKEN_NAME && parser->tree->source[last->span.start] == ':';
}

static void parse_statement(PyParser *parser, PyNode *block)
{
    size_t indent = indent_here(parser);
    PyParser ahead = *parser;
    py_take(&ahead, "async");
    if (py_at(parser, "if")) {
        py_append(parser, block, parse_if(parser, indent));
    } else if (py_at(parser, "@") || py_at(parser, "class") || py_at(&ahead, "def")) {
        py_append(parser, block, parse_definition(parser, indent));
    } else if (at_compound(parser)) {
        PyNode *node = py_begin(parser, PY_COMPOUND, parser->at);
        node->text = py_take_text(parser);
        py_append(parser, node, parse_body(parser, indent));
        py_append(parser, block, py_finish(parser, node));
    } else {
        parse_simple_line(parser, block);
    }
}

PyNode *py_parse_block(PyParser *parser, size_t indent)
{
    PyNode *block = py_begin(parser, PY_BLOCK, parser->at);
    while (parser->at->kind != TOKEN_END && indent_here(parser) >= indent && py_descend(parser)) {
        parse_statement(parser, block);
        parser->depth--;
    }
    return py_finish(parser, block);
}
