#include "base/ascii.h"
#include "import/syntax/python_check.h"
#include "import/syntax/python_encoding.h"
#include "import/syntax/python_parser.h"

/* Python lets bad bytes pass in comments. */
static bool check_utf8(const char *path, const char *text, const Token *tokens, GError **error)
{
    if (ascii_is_all(text) || g_utf8_validate(text, -1, NULL))
        return true;
    for (const Token *token = tokens; token->kind != TOKEN_END; token++)
        if (!g_utf8_validate_len(text + token->span.start, token->span.end - token->span.start, NULL))
            return fail_at(error, path, token->line,
                           "bad Python: the text is not UTF-8, and no coding line names another encoding");
    return true;
}

static PyTree *parse_utf8(const char *path, const char *text, bool is_deep, GError **error)
{
    g_autoptr(GArray) token_array = python_tokenize(path, text, error);
    if (!token_array)
        return NULL;
    const Token *tokens = (Token *)token_array->data;
    if (!check_utf8(path, text, tokens, error) || !python_check(path, text, tokens, error))
        return NULL;
    g_autoptr(PyTree) tree = g_new(PyTree, 1);
    *tree = (PyTree){
        .source = text,
        .nodes = g_ptr_array_sized_new(token_array->len),
        .slabs = g_ptr_array_new_with_free_func(g_free),
        .no_items = g_ptr_array_new(),
        .strings = g_string_chunk_new(4096),
    };
    g_autoptr(GString) scratch = g_string_new(NULL);
    PyParser parser = {.tree = tree, .tokens = tokens, .at = tokens, .scratch = scratch, .is_deep = is_deep};
    tree->root = py_parse_block(&parser, 0);
    if (!parser.too_deep_line)
        return g_steal_pointer(&tree);
    fail_at(error, path, parser.too_deep_line, "the Python nests or chains deeper than the limit of %d",
            PY_MOST_HEIGHT);
    return NULL;
}

static PyTree *parse(const char *path, const char *text, const char *encoding, bool is_deep, GError **error)
{
    if (!encoding)
        return parse_utf8(path, text, is_deep, error);
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree char *decoded = python_decode(path, text, encoding, offsets, error);
    PyTree *tree = decoded ? parse_utf8(path, decoded, is_deep, error) : NULL;
    if (!tree)
        return NULL;
    /* Edits work on the file's own bytes. */
    const size_t *original = (size_t *)offsets->data;
    for (guint i = 0; i < tree->nodes->len; i++) {
        PyNode *node = tree->nodes->pdata[i];
        node->span = (Span){original[node->span.start], original[node->span.end]};
        node->mark = original[node->mark];
    }
    tree->source = text;
    tree->encoding = g_string_chunk_insert(tree->strings, encoding);
    return tree;
}

PyTree *python_parse_encoded(const char *path, const char *text, const char *encoding, GError **error)
{
    return parse(path, text, encoding, false, error);
}

PyTree *python_parse_deeply(const char *path, const char *text, GError **error)
{
    g_autofree char *encoding = python_find_encoding(text);
    return parse(path, text, encoding, true, error);
}

PyTree *python_parse(const char *path, const char *text, GError **error)
{
    g_autofree char *encoding = python_find_encoding(text);
    return python_parse_encoded(path, text, encoding, error);
}

PyTree *python_parse_part(const PyTree *whole, Span part, unsigned line)
{
    g_autofree char *text = span_text(whole->source, part);
    PyTree *tree = python_parse_encoded("", text, whole->encoding, NULL);
    if (!tree)
        return NULL;
    for (guint i = 0; i < tree->nodes->len; i++) {
        PyNode *node = tree->nodes->pdata[i];
        node->span = (Span){node->span.start + part.start, node->span.end + part.start};
        node->mark += part.start;
        node->line += line - 1;
        node->mark_line += line - 1;
    }
    tree->source = whole->source;
    return tree;
}
