#include "base/yaml_tree.h"

#include "base/text.h"

#include <yaml.h>

enum { MOST_DEPTH = 32, MOST_NODES = 5000000, MOST_KEYS = 1000, BYTES_OF_A_VALUE = 32 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *text;
    YamlTree *tree;
    GHashTable *anchors;
    GError **error;
    GArray *offsets; /* of each character, as libyaml counts those; NULL if no spans are wanted */
    Span written;    /* the node that was built last */
} Builder;

static YamlNode *build_node(Builder *builder, int depth);

static unsigned event_line(const Builder *builder)
{
    return (unsigned)builder->event.start_mark.line + 1;
}

static Span event_span(const Builder *builder)
{
    const GArray *offsets = builder->offsets;
    if (!offsets)
        return (Span){0};
    Span span = {g_array_index(offsets, size_t, MIN(builder->event.start_mark.index, offsets->len - 1)),
                 g_array_index(offsets, size_t, MIN(builder->event.end_mark.index, offsets->len - 1))};
    /* A block scalar takes in the blank lines after it. */
    while (span.end > span.start && g_ascii_isspace(builder->text[span.end - 1]))
        span.end--;
    return span;
}

/* One where YAML needs a plain space: after a colon or dash, or in an indent. Web pages put them there. */
static const char *find_odd_space(const char *text)
{
    for (const char *at = text; (at = strstr(at, "\u00a0")); at++)
        if (span_starts_line(text, (size_t)(at - text)) || at[-1] == ':' || at[-1] == '-')
            return at;
    return NULL;
}

static bool next_event(Builder *builder)
{
    const yaml_parser_t *parser = &builder->parser;
    yaml_event_delete(&builder->event);
    if (yaml_parser_parse(&builder->parser, &builder->event))
        return true;
    if (parser->error == YAML_READER_ERROR)
        return fail_at(builder->error, builder->tree->path,
                       text_line_at(builder->text, parser->problem_offset), "bad YAML: %s", parser->problem);
    g_autoptr(GString) cause = g_string_new(parser->problem);
    if (parser->context)
        g_string_append_printf(cause, " %s from line %zu", parser->context, parser->context_mark.line + 1);
    g_auto(GStrv) lines = text_lines(builder->text);
    const char *line =
        parser->problem_mark.line < g_strv_length(lines) ? lines[parser->problem_mark.line] : "";
    const char *odd_space = find_odd_space(builder->text);
    if (line[strspn(line, " ")] == '\t')
        g_string_append(cause, "; indent with spaces, not tabs");
    else if (odd_space)
        g_string_append_printf(cause, "; line %u has a no-break space, which YAML takes for text",
                               text_line_at(builder->text, (size_t)(odd_space - builder->text)));
    else if (strstr(cause->str, "alias"))
        g_string_append(cause, "; quote a value that starts with '*'");
    else if (strstr(cause->str, "escape"))
        g_string_append(cause, "; write a regex in single quotes");
    return fail_at(builder->error, builder->tree->path, (unsigned)parser->problem_mark.line + 1,
                   "bad YAML: %s", cause->str);
}

static void node_free(void *data)
{
    YamlNode *node = data;
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_clear_pointer(&node->spans, g_array_unref);
    g_free(node);
}

YamlTree *yaml_tree_new(const char *path)
{
    YamlTree *tree = g_new(YamlTree, 1);
    *tree = (YamlTree){
        .path = g_intern_string(path),
        .nodes = g_ptr_array_new_with_free_func(node_free),
        .strings = g_string_chunk_new(4096),
        .aliases = g_array_new(FALSE, FALSE, sizeof(YamlAlias)),
    };
    return tree;
}

YamlNode *yaml_tree_add_node(YamlTree *tree, YamlKind kind)
{
    YamlNode *node = g_new(YamlNode, 1);
    *node = (YamlNode){.kind = kind, .weight = 1};
    if (kind != YAML_TEXT)
        node->items = g_ptr_array_new();
    g_ptr_array_add(tree->nodes, node);
    return node;
}

static YamlNode *node_new(Builder *builder, YamlKind kind)
{
    YamlNode *node = yaml_tree_add_node(builder->tree, kind);
    node->line = event_line(builder);
    node->span = event_span(builder);
    builder->written = node->span;
    if (kind != YAML_TEXT && builder->offsets)
        node->spans = g_array_new(FALSE, FALSE, sizeof(Span));
    return node;
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    for (guint i = 0; i < yaml_length(map); i++)
        if (*yaml_key_at(map, i)->text == *key && g_str_equal(yaml_key_at(map, i)->text, key))
            return yaml_value_at(map, i);
    return NULL;
}

static bool check_key_count(Builder *builder, const YamlNode *map)
{
    return yaml_length(map) <= MOST_KEYS || fail_at(builder->error, builder->tree->path, map->line,
                                                    "a mapping is over the limit of %d keys", MOST_KEYS);
}

static bool merge_into(Builder *builder, YamlNode *map, const YamlNode *source)
{
    for (guint i = 0; source->kind == YAML_LIST && i < source->items->len; i++)
        if (!merge_into(builder, map, source->items->pdata[i]) || !check_key_count(builder, map))
            return false;
    for (guint i = 0; source->kind == YAML_MAP && i < yaml_length(source); i++) {
        if (!yaml_get(map, yaml_key_at(source, i)->text)) {
            g_ptr_array_add(map->items, (void *)yaml_key_at(source, i));
            g_ptr_array_add(map->items, (void *)yaml_value_at(source, i));
        }
    }
    return source->kind != YAML_TEXT ||
           fail_at(builder->error, builder->tree->path, source->line, "'<<' needs a mapping to merge");
}

static bool finish_map(Builder *builder, YamlNode *map)
{
    if (!check_key_count(builder, map))
        return false;
    for (guint i = 0; i < yaml_length(map); i++) {
        const YamlNode *key = yaml_key_at(map, i);
        if (key->kind != YAML_TEXT)
            return fail_at(builder->error, builder->tree->path, key->line,
                           "a key must be text; quote a value that starts with '{' or '['");
        for (guint j = 0; j < i; j++)
            if (g_str_equal(yaml_key_at(map, j)->text, key->text))
                return fail_at(builder->error, builder->tree->path, key->line,
                               "repeated key '%s': it is already on line %u", key->text,
                               yaml_key_at(map, j)->line);
    }
    for (guint i = 0; i < yaml_length(map); i++) {
        if (g_str_equal(yaml_key_at(map, i)->text, "<<")) {
            const YamlNode *source = yaml_value_at(map, i);
            g_ptr_array_remove_range(map->items, 2 * i, 2);
            if (map->spans)
                g_array_remove_range(map->spans, 2 * i, 2);
            return merge_into(builder, map, source);
        }
    }
    return true;
}

static YamlNode *build_collection(Builder *builder, YamlKind kind, bool is_flow, int depth)
{
    YamlNode *node = node_new(builder, kind);
    node->is_flow = is_flow;
    while (next_event(builder)) {
        if (builder->event.type == YAML_SEQUENCE_END_EVENT || builder->event.type == YAML_MAPPING_END_EVENT) {
            /* A block's end mark lies after the comments of whatever follows. */
            node->span.end = is_flow ? event_span(builder).end : node->last_end;
            builder->written = node->span;
            if (kind == YAML_MAP && !finish_map(builder, node))
                return NULL;
            return node;
        }
        YamlNode *item = build_node(builder, depth + 1);
        if (!item)
            return NULL;
        if (node->items->len == 0)
            node->first_item = builder->written.start;
        node->last_end = builder->written.end;
        if (node->spans)
            g_array_append_val(node->spans, builder->written);
        g_ptr_array_add(node->items, item);
        node->weight += item->weight;
        if (node->weight > MOST_NODES) {
            fail_at(builder->error, builder->tree->path, node->line,
                    "with its aliases expanded, the file is over the limit of %d values", MOST_NODES);
            return NULL;
        }
    }
    return NULL;
}

static YamlNode *build_scalar(Builder *builder)
{
    const char *text = (const char *)builder->event.data.scalar.value;
    if (strlen(text) != builder->event.data.scalar.length) {
        fail_at(builder->error, builder->tree->path, event_line(builder), "a value holds a NUL character");
        return NULL;
    }
    YamlNode *node = node_new(builder, YAML_TEXT);
    node->text = g_string_chunk_insert(builder->tree->strings, text);
    /* Whoever reads an alias copies the text. */
    node->weight += builder->event.data.scalar.length / BYTES_OF_A_VALUE;
    node->is_null = builder->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                    (!*text || g_str_equal(text, "~") || g_str_equal(text, "null"));
    return node;
}

static YamlNode *build_alias(Builder *builder)
{
    const char *name = (const char *)builder->event.data.alias.anchor;
    YamlNode *target = g_hash_table_lookup(builder->anchors, name);
    builder->written = event_span(builder);
    if (!target)
        fail_at(builder->error, builder->tree->path, event_line(builder),
                "no anchor is named '%s'; quote a value that starts with '*'", name);
    else if (builder->offsets)
        g_array_append_vals(builder->tree->aliases, &(YamlAlias){builder->written, target}, 1);
    return target;
}

static YamlNode *build_node(Builder *builder, int depth)
{
    const yaml_event_t *event = &builder->event;
    if (event->type == YAML_ALIAS_EVENT)
        return build_alias(builder);
    bool is_scalar = event->type == YAML_SCALAR_EVENT;
    bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
    const yaml_char_t *tag, *anchor;
    if (is_scalar) {
        tag = event->data.scalar.tag;
        anchor = event->data.scalar.anchor;
    } else if (is_list) {
        tag = event->data.sequence_start.tag;
        anchor = event->data.sequence_start.anchor;
    } else {
        tag = event->data.mapping_start.tag;
        anchor = event->data.mapping_start.anchor;
    }
    g_autofree char *anchor_name = g_strdup((const char *)anchor);
    YamlNode *node = NULL;
    if (depth > MOST_DEPTH)
        fail_at(builder->error, builder->tree->path, event_line(builder),
                "the YAML nests deeper than the limit of %d", MOST_DEPTH);
    else if (tag && *tag == '!')
        fail_at(builder->error, builder->tree->path, event_line(builder),
                "unknown tag '%s'; quote a value that starts with '!'", tag);
    else if (is_scalar)
        node = build_scalar(builder);
    else if (is_list)
        node = build_collection(builder, YAML_LIST,
                                event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE, depth);
    else
        node = build_collection(builder, YAML_MAP, event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE,
                                depth);
    if (node && anchor_name)
        g_hash_table_insert(builder->anchors, g_steal_pointer(&anchor_name), node);
    return node;
}

static bool build_document(Builder *builder)
{
    while (next_event(builder)) {
        if (builder->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (builder->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        YamlNode *root = next_event(builder) ? build_node(builder, 0) : NULL;
        if (!root)
            return false;
        if (root->is_null)
            continue;
        if (builder->tree->root)
            return fail_at(builder->error, builder->tree->path, root->line,
                           "the file has a second YAML document; remove the '---' before it");
        builder->tree->root = root;
    }
    return false;
}

static YamlTree *parse(const char *path, const char *text, GArray *offsets, GError **error)
{
    g_autoptr(YamlTree) tree = yaml_tree_new(path);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Builder builder = {.text = text, .tree = tree, .anchors = anchors, .error = error, .offsets = offsets};
    yaml_parser_initialize(&builder.parser);
    yaml_parser_set_input_string(&builder.parser, (const unsigned char *)text, strlen(text));
    bool ok = build_document(&builder);
    yaml_event_delete(&builder.event);
    yaml_parser_delete(&builder.parser);
    return ok ? g_steal_pointer(&tree) : NULL;
}

YamlTree *yaml_tree_parse(const char *path, const char *text, GError **error)
{
    return parse(path, text, NULL, error);
}

YamlTree *yaml_tree_parse_with_spans(const char *path, const char *text, GError **error)
{
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (const char *at = text_skip_bom(text);; at = g_utf8_next_char(at)) {
        g_array_append_vals(offsets, &(size_t){(size_t)(at - text)}, 1);
        if (!*at)
            return parse(path, text, offsets, error);
    }
}

void yaml_tree_free(YamlTree *tree)
{
    g_ptr_array_unref(tree->nodes);
    g_string_chunk_free(tree->strings);
    g_array_unref(tree->aliases);
    g_free(tree);
}
