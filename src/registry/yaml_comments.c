#include "registry/yaml_comments.h"

#include "base/comment_text.h"

static bool is_in_value(const char *text, const YamlNode *node, size_t at)
{
    if (at < node->span.start || at >= node->span.end)
        return false;
    if (node->kind == YAML_TEXT) {
        bool is_block = text[node->span.start] == '|' || text[node->span.start] == '>';
        return !is_block || at > span_line(text, node->span.start).end;
    }
    for (guint i = 0; i < node->items->len; i++)
        if (is_in_value(text, node->items->pdata[i], at))
            return true;
    return false;
}

static Span span_of_item(const YamlNode *list, guint index)
{
    return g_array_index(list->spans, Span, index);
}

/* Comments after an item's last key are its own, if they are indented as far as its keys. */
static size_t end_with_comments(const char *text, Span item)
{
    size_t column = item.start - span_line(text, item.start).start;
    size_t end = item.end;
    for (size_t line = span_whole_line(text, end).end; text[line]; line = span_whole_line(text, line).end) {
        size_t indent = strspn(text + line, " ");
        if (indent < column || text[line + indent] != '#')
            break;
        end = span_line(text, line).end;
    }
    return end;
}

char *yaml_comments_of_item(const char *text, const YamlNode *list, guint index)
{
    if (!list->spans)
        return NULL;
    char *comments = NULL;
    Span item = span_of_item(list, index);
    size_t floor = index ? end_with_comments(text, span_of_item(list, index - 1)) : 0;
    comment_text_add_above(&comments, text, floor, item.start);
    size_t end = end_with_comments(text, item);
    for (size_t at = item.start + 1; at < end; at++)
        if (text[at] == '#' && g_ascii_isspace(text[at - 1]) &&
            !is_in_value(text, list->items->pdata[index], at))
            at = comment_text_add_at(&comments, text, at);
    if (end == item.end)
        comment_text_add_beside(&comments, text, end);
    return comments;
}
