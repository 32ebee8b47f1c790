/* A YAML document as a tree of text scalars, lists and mappings, with aliases and merge keys resolved. */
#pragma once

#include "base/error.h"
#include "base/splice.h"

typedef enum { YAML_TEXT, YAML_LIST, YAML_MAP } YamlKind;

typedef struct YamlNode {
    YamlKind kind;
    unsigned line;
    bool is_null; /* nothing was written, or ~ or null without quotes */
    bool is_flow;
    const char *text;
    GPtrArray *items; /* of a mapping: key, value, key, value */
    size_t weight;    /* how many nodes it has once aliases are expanded */

    /* Only from yaml_tree_parse_with_spans(). */
    Span span;
    GArray *spans; /* where each item is written, as an alias too; none for those that a merge key gives */
    size_t first_item, last_end; /* of all that is written in it, a merge key too */
} YamlNode;

typedef struct {
    Span span;
    const YamlNode *target;
} YamlAlias;

typedef struct {
    const char *path;
    YamlNode *root; /* NULL if the file has no document */
    GPtrArray *nodes;
    GStringChunk *strings;
    GArray *aliases; /* in order; only from yaml_tree_parse_with_spans() */
} YamlTree;

YamlTree *yaml_tree_parse(const char *path, const char *text, GError **error);
YamlTree *yaml_tree_parse_with_spans(const char *path, const char *text, GError **error);
/* For building a tree from another syntax. */
YamlTree *yaml_tree_new(const char *path);
YamlNode *yaml_tree_add_node(YamlTree *tree, YamlKind kind);
void yaml_tree_free(YamlTree *tree);

static inline guint yaml_length(const YamlNode *node)
{
    return node->items->len / (node->kind == YAML_MAP ? 2 : 1);
}

static inline const YamlNode *yaml_key_at(const YamlNode *map, guint index)
{
    return map->items->pdata[2 * index];
}

static inline const YamlNode *yaml_value_at(const YamlNode *map, guint index)
{
    return map->items->pdata[2 * index + 1];
}

/* NULL if the mapping has no such key. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlTree, yaml_tree_free)
