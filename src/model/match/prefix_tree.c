#include "model/match/prefix_tree.h"

typedef struct Node {
    const char *stretch; /* from its parent to it */
    size_t length;
    guint child_count;
    char *initials; /* of its children's stretches */
    struct Node **children;
    GPtrArray *items[2]; /* by whether they need the whole text; NULL for none */
} Node;

struct PrefixTree {
    Node root;
    GPtrArray *nodes;
    GStringChunk *texts;
    bool is_initial[UCHAR_MAX + 1]; /* whether a text starts with this byte */
};

static void node_clear(Node *node)
{
    g_free(node->initials);
    g_free(node->children);
    g_clear_pointer(&node->items[false], g_ptr_array_unref);
    g_clear_pointer(&node->items[true], g_ptr_array_unref);
}

static void node_free(void *node)
{
    node_clear(node);
    g_free(node);
}

PrefixTree *prefix_tree_new(void)
{
    PrefixTree *tree = g_new0(PrefixTree, 1);
    tree->root.stretch = "";
    tree->nodes = g_ptr_array_new_with_free_func(node_free);
    tree->texts = g_string_chunk_new(4096);
    return tree;
}

void prefix_tree_free(PrefixTree *tree)
{
    node_clear(&tree->root);
    g_ptr_array_unref(tree->nodes);
    g_string_chunk_free(tree->texts);
    g_free(tree);
}

static Node *find_child(const Node *node, char initial)
{
    const char *found = node->child_count ? memchr(node->initials, initial, node->child_count) : NULL;
    return found ? node->children[found - node->initials] : NULL;
}

static Node *add_child(PrefixTree *tree, Node *parent, Node child)
{
    guint index = parent->child_count++;
    parent->initials = g_realloc(parent->initials, parent->child_count);
    parent->children = g_renew(Node *, parent->children, parent->child_count);
    parent->initials[index] = *child.stretch;
    g_ptr_array_add(tree->nodes, parent->children[index] = g_memdup2(&child, sizeof child));
    return parent->children[index];
}

static void split(PrefixTree *tree, Node *node, size_t length)
{
    Node lower = *node;
    lower.stretch += length;
    lower.length -= length;
    *node = (Node){node->stretch, length};
    add_child(tree, node, lower);
}

void prefix_tree_add(PrefixTree *tree, const char *text, bool is_whole, void *item)
{
    tree->is_initial[(guchar)*text] = true;
    Node *node = &tree->root;
    while (*text) {
        Node *child = find_child(node, *text);
        node = child ? child
                     : add_child(tree, node, (Node){g_string_chunk_insert(tree->texts, text), strlen(text)});
        size_t shared = 0;
        while (shared < node->length && node->stretch[shared] == text[shared])
            shared++;
        if (shared < node->length)
            split(tree, node, shared);
        text += shared;
    }
    if (!node->items[is_whole])
        node->items[is_whole] = g_ptr_array_new();
    g_ptr_array_add(node->items[is_whole], item);
}

void prefix_tree_find(const PrefixTree *tree, const char *text,
                      void (*visit)(const GPtrArray *items, void *data), void *data)
{
    for (const Node *node = &tree->root;
         node && (node->length < 2 || strncmp(node->stretch, text, node->length) == 0);
         node = find_child(node, *text)) {
        text += node->length;
        if (node->items[false])
            visit(node->items[false], data);
        if (!*text && node->items[true])
            visit(node->items[true], data);
    }
}

void prefix_tree_find_inside(const PrefixTree *tree, const char *text,
                             void (*visit)(const GPtrArray *items, void *data), void *data)
{
    for (; *text; text++)
        if (tree->is_initial[(guchar)*text])
            prefix_tree_find(tree, text, visit, data);
}
