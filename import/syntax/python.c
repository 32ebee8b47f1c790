#include "import/syntax/python.h"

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
    if (node->kind != PY_ATTRIBUTE)
        return NULL;
    g_autofree char *object = py_dotted_name(py_item(node, 0));
    return object ? g_strconcat(object, ".", node->text, NULL) : NULL;
}

bool py_is_named(const PyNode *node, const char *dotted_name)
{
    g_autofree char *name = py_dotted_name(node);
    return g_strcmp0(name, dotted_name) == 0;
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
        if (argument->kind == PY_KEYWORD && g_strcmp0(argument->text, keyword) == 0)
            return py_item(argument, 0);
        if (argument->kind != PY_KEYWORD && (int)i - 1 == position)
            return argument;
    }
    return NULL;
}

const char *py_printf(PyTree *tree, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(tree->strings, text);
}

char *py_source(const PyTree *tree, const PyNode *node)
{
    GString *line = g_string_new(NULL);
    for (const char *at = tree->source + node->span.start; at < tree->source + node->span.end; at++)
        if (!g_ascii_isspace(*at) || !g_ascii_isspace(at[1]))
            g_string_append_c(line, g_ascii_isspace(*at) ? ' ' : *at);
    return g_string_free(line, FALSE);
}

char *py_unparsed_source(const PyTree *tree, const PyNode *node)
{
    if (node->kind == PY_COMPOUND && node->items->len > 0)
        return span_text(tree->source, (Span){node->span.start, py_item(node, 0)->span.start});
    return node->kind == PY_OTHER ? span_text(tree->source, node->span) : NULL;
}

Listing py_listing(const PyNode *node)
{
    Listing listing = listing_with_commas("#", node->mark);
    guint first = node->kind == PY_CALL ? 1 : 0;
    for (guint i = first; i < node->items->len; i++)
        listing_add(&listing, py_item(node, i)->span, false);
    return listing;
}
