#include "registry/yaml_anchors.h"

#include "registry/write.h"

static void write_flow(GString *out, const YamlNode *node)
{
    if (node->is_null) {
        g_string_append(out, "null");
        return;
    }
    if (node->kind == YAML_TEXT) {
        write_scalar(out, node->text);
        return;
    }
    bool is_map = node->kind == YAML_MAP;
    g_string_append_c(out, is_map ? '{' : '[');
    for (guint i = 0; i < node->items->len; i++) {
        bool follows_key = is_map && i % 2 == 1;
        if (follows_key)
            g_string_append(out, ": ");
        else if (i > 0)
            g_string_append(out, ", ");
        write_flow(out, node->items->pdata[i]);
    }
    g_string_append_c(out, is_map ? '}' : ']');
}

/* A block also grows by a line that is put in after its last one. */
static bool is_touched(const YamlNode *node, const Splices *splices)
{
    Span span = node->span;
    if (node->kind != YAML_TEXT && !node->is_flow)
        span.end = span_whole_line(splices->text, span.end).end + 1;
    return splices_touch(splices, span);
}

static void move_anchor(const YamlAlias *alias, Splices *splices)
{
    g_autofree char *anchor = span_text(splices->text, alias->span);
    *anchor = '&';
    Span old = {alias->target->span.start, alias->target->span.start + strlen(anchor)};
    if (g_str_has_prefix(splices->text + old.start, anchor) && !splices_touch(splices, old)) {
        if (splices->text[old.end] == ' ')
            old.end++;
        else if (old.start && splices->text[old.start - 1] == ' ')
            old.start--;
        splices_delete(splices, old);
    }
    g_autoptr(GString) value = g_string_new(anchor);
    write_flow(g_string_append_c(value, ' '), alias->target);
    splices_replace(splices, alias->span, value->str);
}

void yaml_move_anchors(const YamlTree *tree, Splices *splices)
{
    /* All are chosen first, as a move is itself a change. */
    g_autoptr(GPtrArray) heirs = g_ptr_array_new();
    g_autoptr(GHashTable) settled = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tree->aliases->len; i++) {
        YamlAlias *alias = &g_array_index(tree->aliases, YamlAlias, i);
        if (g_hash_table_contains(settled, alias->target) || splices_touch(splices, alias->span))
            continue;
        g_hash_table_add(settled, (YamlNode *)alias->target);
        if (is_touched(alias->target, splices))
            g_ptr_array_add(heirs, alias);
    }
    for (guint i = 0; i < heirs->len; i++)
        move_anchor(heirs->pdata[i], splices);
}
