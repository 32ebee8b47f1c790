#include "import/syntax/python.h"

void python_free(PyTree *tree)
{
    for (guint i = 0; i < tree->nodes->len; i++) {
        const PyNode *node = tree->nodes->pdata[i];
        if (node->items != tree->no_items)
            g_ptr_array_unref(node->items);
    }
    g_ptr_array_unref(tree->no_items);
    g_ptr_array_unref(tree->slabs);
    g_ptr_array_unref(tree->nodes);
    g_string_chunk_free(tree->strings);
    g_free(tree);
}

char *py_dotted_name(const PyNode *node)
{
    if (node->kind == PY_NAME)
        return g_strdup(node->text);
    if (node->kind != PY_ATTRIBUTE)
        return NULL;
    g_autofree char *object = py_dotted_name(py_item(node, 0));
    return object ? g_strconcat(object, ".", node->text, NULL) : NULL;
}

static bool has_name(const PyNode *node, const char *dotted_name, size_t length)
{
    if (node->kind != PY_NAME && node->kind != PY_ATTRIBUTE)
        return false;
    size_t own = strlen(node->text);
    if (own > length || memcmp(dotted_name + length - own, node->text, own) != 0)
        return false;
    size_t rest = length - own;
    if (node->kind == PY_NAME)
        return rest == 0;
    return rest > 0 && dotted_name[rest - 1] == '.' && has_name(py_item(node, 0), dotted_name, rest - 1);
}

bool py_is_named(const PyNode *node, const char *dotted_name)
{
    return has_name(node, dotted_name, strlen(dotted_name));
}

const char *py_callee(const PyNode *node)
{
    const PyNode *name = node->kind == PY_CALL ? py_item(node, 0) : node;
    return name->kind == PY_NAME || name->kind == PY_ATTRIBUTE ? name->text : "";
}

const PyNode *py_argument(const PyNode *call, const char *keyword, int position)
{
    const PyNode *positional = NULL;
    for (guint i = 1; call->kind == PY_CALL && i < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (argument->kind == PY_KEYWORD && g_strcmp0(argument->text, keyword) == 0)
            return py_item(argument, 0);
        if (argument->kind != PY_KEYWORD && (int)i - 1 == position)
            positional = argument;
    }
    return positional;
}

const char *py_printf(PyTree *tree, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(tree->strings, text);
}

char *py_span_text(const PyTree *tree, Span span)
{
    g_autofree char *bytes = span_text(tree->source, span);
    char *decoded = tree->encoding ? g_convert(bytes, -1, "UTF-8", tree->encoding, NULL, NULL, NULL) : NULL;
    return decoded ? decoded : g_utf8_make_valid(bytes, -1);
}

char *py_source(const PyTree *tree, const PyNode *node)
{
    g_autofree char *text = py_span_text(tree, node->span);
    GString *line = g_string_new(NULL);
    for (const char *at = text; *at; at++)
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[1]))
            g_string_append_c(line, g_ascii_isspace(*at) ? ' ' : *at);
    return g_string_free(line, FALSE);
}

char *py_unparsed_source(const PyTree *tree, const PyNode *node)
{
    if (node->kind == PY_COMPOUND && node->items->len > 0)
        return py_span_text(tree, (Span){node->span.start, py_item(node, 0)->span.start});
    return node->kind == PY_OTHER ? py_span_text(tree, node->span) : NULL;
}

Listing py_listing(const PyNode *node)
{
    Listing listing = listing_with_commas("#", node->mark);
    guint first = node->kind == PY_CALL ? 1 : 0;
    for (guint i = first; i < node->items->len; i++)
        listing_add(&listing, py_item(node, i)->span, false);
    return listing;
}
