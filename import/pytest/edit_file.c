#include "import/pytest/edit_file.h"

enum { FEW_ITEMS = 16 };

static void graft_parameter_sets(ParsedFile *file);

ParsedFile *parsed_file_new(const char *path, const char *text, GError **error)
{
    g_autoptr(ParsedFile) file = g_new0(ParsedFile, 1);
    file->text = g_strdup(text);
    file->grafts = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    file->graft_trees = g_ptr_array_new_with_free_func((GDestroyNotify)python_free);
    file->tree = python_parse(path, file->text, error);
    if (file->tree)
        file->tokens = python_tokenize_encoded(path, file->text, file->tree->encoding, error);
    if (!file->tokens)
        return NULL;
    graft_parameter_sets(file);
    return g_steal_pointer(&file);
}

void parsed_file_free(ParsedFile *file)
{
    g_hash_table_unref(file->grafts);
    g_ptr_array_unref(file->graft_trees);
    g_clear_pointer(&file->tokens, g_array_unref);
    g_clear_pointer(&file->tree, python_free);
    g_free(file->text);
    g_free(file);
}

static GPtrArray *items_of(const ParsedFile *file, const PyNode *node)
{
    GPtrArray *grafted = g_hash_table_lookup(file->grafts, node);
    return grafted ? grafted : node->items;
}

/* Where to start looking for an item that holds the span. Only statements, displays and arguments make long
 * lists of items, and those are in the order of the text. */
static guint skip_items_before(const GPtrArray *items, Span span)
{
    guint low = 0;
    guint high = items->len;
    while (high - low > FEW_ITEMS) {
        guint middle = low + (high - low) / 2;
        if (((PyNode *)items->pdata[middle])->span.end < span.start)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of the node among the items, or their count. */
static guint find_item(const GPtrArray *items, const PyNode *node)
{
    guint first = skip_items_before(items, node->span);
    for (guint i = first; i < MIN(items->len, first + 2 * FEW_ITEMS); i++)
        if (items->pdata[i] == node)
            return i;
    return items->len;
}

static const PyNode *item_around(const ParsedFile *file, const PyNode *node, Span span)
{
    const GPtrArray *items = items_of(file, node);
    for (guint i = skip_items_before(items, span); i < items->len; i++)
        if (span_holds(((PyNode *)items->pdata[i])->span, span))
            return items->pdata[i];
    return NULL;
}

const PyNode *file_innermost_node(const ParsedFile *file, Span span)
{
    const PyNode *innermost = NULL;
    for (const PyNode *node = file->tree->root; node; node = item_around(file, node, span))
        innermost = node;
    return innermost;
}

/* The part is parsed as a list's item, after so many line ends that it has its own offsets. */
static void graft(ParsedFile *file, const PyNode *host, Span part)
{
    g_autofree char *padding = g_strnfill(part.start - 1, '\n');
    g_autofree char *source = span_text(file->text, part);
    g_autofree char *text = g_strconcat(padding, "[", source, "]", NULL);
    PyTree *tree = python_parse_encoded("", text, file->tree->encoding, NULL);
    if (!tree)
        return;
    tree->source = file->text;
    g_ptr_array_add(file->graft_trees, tree);
    if (!g_hash_table_contains(file->grafts, host))
        g_hash_table_insert(file->grafts, (PyNode *)host, g_ptr_array_new());
    g_ptr_array_extend(items_of(file, host), py_item(tree->root, 0)->items, NULL, NULL);
}

/* What a comprehension makes, up to its `for`. Empty for any other node. */
static Span element_of(const ParsedFile *file, const PyNode *node)
{
    const Token *tokens = (const Token *)file->tokens->data;
    const Token *token = file_token_from(file, node->span.start);
    for (; token->span.start < node->span.end; token++) {
        if (file_token_is(file, token, "for"))
            return (Span){node->span.start, token[-1].span.end};
        if (token->partner)
            token = tokens + token->partner;
    }
    return (Span){0};
}

static void graft_parameter_sets(ParsedFile *file)
{
    const Token *tokens = (const Token *)file->tokens->data;
    for (const Token *name = tokens; name->kind != TOKEN_END; name++) {
        if (name->kind != TOKEN_NAME || !name[1].partner || !file_token_is(file, name, "param"))
            continue;
        const Token *first = name;
        while (first >= tokens + 2 && file_token_is(file, first - 1, ".") && first[-2].kind == TOKEN_NAME)
            first -= 2;
        Span call = {first->span.start, tokens[name[1].partner].span.end};
        const PyNode *host = file_innermost_node(file, call);
        if (host->kind != PY_OTHER || call.start == 0)
            continue;
        Span element = element_of(file, host);
        graft(file, host, span_holds(element, call) && element.start > 0 ? element : call);
    }
}

const PyNode *file_find_node(const ParsedFile *file, Span span)
{
    const PyNode *found = NULL;
    for (const PyNode *node = file->tree->root; node; node = item_around(file, node, span))
        if (span_holds(span, node->span))
            found = node;
    return found;
}

const PyNode *file_parent(const ParsedFile *file, const PyNode *node)
{
    for (const PyNode *outer = file->tree->root; outer; outer = item_around(file, outer, node->span))
        if (find_item(items_of(file, outer), node) < items_of(file, outer)->len)
            return outer;
    return NULL;
}

const PyNode *file_scope_at(const ParsedFile *file, size_t offset)
{
    Span byte = {offset, offset + 1};
    const PyNode *scope = NULL;
    for (const PyNode *node = file->tree->root; node; node = item_around(file, node, byte))
        if (node_is_definition(node) && span_holds(node_last_item(node)->span, byte))
            scope = node;
    return scope;
}

const PyNode *file_function_with_heading(const ParsedFile *file, size_t offset)
{
    const PyNode *function = NULL;
    for (const PyNode *node = file->tree->root; node;
         node = item_around(file, node, (Span){offset, offset + 1}))
        if (node->kind == PY_FUNCTION)
            function = node;
    return function;
}

const PyNode *file_sibling(const ParsedFile *file, const PyNode *statement, int step)
{
    const PyNode *block = file_parent(file, statement);
    gint64 wanted = (gint64)find_item(block->items, statement) + step;
    if (wanted < 0 || wanted >= block->items->len)
        return NULL;
    return py_item(block, (guint)wanted);
}

const Token *file_token_from(const ParsedFile *file, size_t offset)
{
    const Token *tokens = (const Token *)file->tokens->data;
    guint low = 0;
    guint high = file->tokens->len - 1;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (tokens[middle].span.start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &tokens[low];
}

const Token *file_token_before(const ParsedFile *file, size_t offset)
{
    const Token *tokens = (const Token *)file->tokens->data;
    const Token *next = file_token_from(file, offset);
    return next > tokens ? next - 1 : &tokens[file->tokens->len - 1];
}

static bool span_is(const ParsedFile *file, Span span, const char *text)
{
    size_t length = span.end - span.start;
    return strncmp(file->text + span.start, text, length) == 0 && strlen(text) == length;
}

bool file_token_is(const ParsedFile *file, const Token *token, const char *text)
{
    return span_is(file, token->span, text);
}

bool file_has_token(const ParsedFile *file, Span span, const char *text)
{
    for (const Token *token = file_token_from(file, span.start); token->span.start < span.end; token++)
        if (file_token_is(file, token, text))
            return true;
    return false;
}

bool file_has_comment(const ParsedFile *file, Span span)
{
    size_t at = span.start;
    for (const Token *token = file_token_from(file, at); at < span.end; token++) {
        if (memchr(file->text + at, '#', MIN(token->span.start, span.end) - at))
            return true;
        at = token->span.end;
    }
    return false;
}

bool file_is_word(const ParsedFile *file, const PyNode *statement, const char *word)
{
    return statement && span_is(file, statement->span, word);
}

bool file_is_one_line(const ParsedFile *file, Span span)
{
    return span_line(file->text, span.start).end >= span.end;
}

bool file_is_in_parentheses(const ParsedFile *file, const PyNode *node)
{
    const Token *first = file_token_from(file, node->span.start);
    return file_token_is(file, first, "(") &&
           g_array_index(file->tokens, Token, first->partner).span.end == node->span.end;
}

const PyNode *node_keyword(const PyNode *call, const char *name)
{
    for (guint i = 1; i < call->items->len; i++)
        if (py_is(py_item(call, i), PY_KEYWORD, name))
            return py_item(call, i);
    return NULL;
}
