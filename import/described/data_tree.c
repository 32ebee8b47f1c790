#include "import/described/data_tree.h"

#include "base/yaml_splice.h"
#include "import/syntax/jsonc.h"

bool data_is_json(const char *path)
{
    return g_regex_match_simple("\\.json[c5]?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static YamlNode *add_text(YamlTree *tree, const char *text, unsigned line, Span span)
{
    YamlNode *node = yaml_tree_add_node(tree, YAML_TEXT);
    node->text = g_string_chunk_insert(tree->strings, text);
    node->line = line;
    node->span = span;
    return node;
}

static void append_child(YamlNode *parent, YamlNode *child)
{
    g_ptr_array_add(parent->items, child);
    g_array_append_val(parent->spans, child->span);
}

static YamlNode *convert(YamlTree *tree, const JsoncNode *json)
{
    Span span = {json->value_start, json->end};
    if (!json->items) {
        YamlNode *node = add_text(tree, json->text, json->line, span);
        node->is_null = json->kind == JSONC_LITERAL && g_str_equal(json->text, "null");
        return node;
    }
    YamlNode *node = yaml_tree_add_node(tree, json->kind == JSONC_OBJECT ? YAML_MAP : YAML_LIST);
    node->line = json->line;
    node->span = span;
    node->is_flow = true;
    node->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    for (guint i = 0; i < json->items->len; i++) {
        const JsoncNode *item = json->items->pdata[i];
        if (item->key)
            append_child(node, add_text(tree, item->key, item->line, (Span){item->start, item->key_end}));
        append_child(node, convert(tree, item));
    }
    return node;
}

YamlTree *data_tree_parse(const char *path, const char *text, GError **error)
{
    if (!data_is_json(path))
        return yaml_tree_parse_with_spans(path, text, error);
    g_autoptr(JsoncNode) root = jsonc_parse(path, text, error);
    if (!root)
        return NULL;
    YamlTree *tree = yaml_tree_new(path);
    tree->root = convert(tree, root);
    return tree;
}

/* A block without items would be null, where a harness wants a list or a mapping. */
static void keep_block_valid(Holder *holder, const YamlNode *node, Span key, const char *text)
{
    const char *empty = node->kind == YAML_MAP ? "{}" : "[]";
    size_t at = key.end + strspn(text + key.end, " ") + strlen(":");
    bool has_anchor = text[node->span.start] == '&';
    if (has_anchor)
        at = node->span.start + strcspn(text + node->span.start, " \t\r\n");
    if (has_anchor || key.end > key.start) {
        holder->emptied = g_strconcat(" ", empty, NULL);
    } else {
        at = holder_item(holder, 0)->span.start;
        holder->emptied = g_strconcat(empty, "\n", NULL);
    }
    holder->emptied_span = (Span){at, at};
}

Holder *data_add_holder(ListScan *scan, const YamlNode *node, Span key)
{
    Holder *holder = list_scan_add_holder(scan, yaml_listing(node, scan->text));
    if (data_is_json(scan->path))
        holder->listing.comment = "//";
    if (!node->is_flow && holder->listing.items->len)
        keep_block_valid(holder, node, key, scan->text);
    return holder;
}

char *data_quote_json(const char *text G_GNUC_UNUSED, const ListedString *like G_GNUC_UNUSED,
                      const char *value)
{
    return jsonc_quote(value);
}

static bool can_be_plain(const ListedString *like, const char *value)
{
    bool is_in_flow = !like->holder || like->holder->listing.has_commas;
    return g_regex_match_simple(
               "^(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][\\w./:=\\[\\]-]*(?<!:)\\z", value, 0,
               0) &&
           !(is_in_flow && strpbrk(value, "[]:"));
}

char *data_quote_yaml(const char *text, const ListedString *like, const char *value)
{
    char style = like->literal.end > like->literal.start ? text[like->literal.start] : '"';
    if (style == '\'' && !g_regex_match_simple("[\\p{C}\\p{Zl}\\p{Zp}]", value, 0, 0)) {
        GString *quoted = g_string_new(value);
        g_string_replace(quoted, "'", "''", 0);
        g_string_prepend_c(quoted, '\'');
        return g_string_free(g_string_append_c(quoted, '\''), FALSE);
    }
    if (style != '"' && style != '\'' && can_be_plain(like, value))
        return g_strdup(value);
    return jsonc_quote(value);
}
