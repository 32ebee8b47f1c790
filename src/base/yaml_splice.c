#include "base/yaml_splice.h"

static Span span_at(const YamlNode *node, guint index)
{
    return g_array_index(node->spans, Span, index);
}

static int find_own_key(const YamlNode *map, const char *key)
{
    for (guint i = 0; key && 2 * i < map->spans->len; i++)
        if (g_str_equal(yaml_key_at(map, i)->text, key))
            return (int)i;
    return -1;
}

bool yaml_find_value(const YamlNode *map, const char *key, Span *span)
{
    int index = find_own_key(map, key);
    if (index < 0)
        return false;
    *span = span_at(map, 2 * (guint)index + 1);
    return true;
}

const YamlNode *yaml_own_value(const YamlNode *map, const char *key)
{
    Span written;
    if (!yaml_find_value(map, key, &written))
        return NULL;
    const YamlNode *value = yaml_get(map, key);
    return value->span.start == written.start ? value : NULL;
}

static char *spaces_up_to(const char *text, size_t at)
{
    return g_strnfill(at - span_line(text, at).start, ' ');
}

static char *key_indent(const YamlNode *map, const char *text)
{
    return spaces_up_to(text, map->first_item);
}

char *yaml_folding_indent(const YamlNode *map, const char *text)
{
    g_autofree char *indent = map->is_flow ? span_indent(text, map->first_item) : key_indent(map, text);
    return g_strconcat(indent, "    ", NULL);
}

/* Between values, any `#` starts a comment. */
static void collect_between(const char *text, Span gap, GPtrArray *comments)
{
    for (size_t at = gap.start; at < gap.end; at++) {
        if (text[at] == '#') {
            Span comment = {at, span_line(text, at).end};
            g_ptr_array_add(comments, span_text(text, comment));
            at = comment.end;
        }
    }
}

/* Those from `*done` to the end of the item at `index`. */
static void collect_comments(const YamlNode *parent, guint index, const char *text, size_t *done,
                             GPtrArray *comments)
{
    const YamlNode *node = parent->items->pdata[index];
    Span written = span_at(parent, index);
    bool has_parts = node->spans && node->span.start == written.start;
    for (guint i = 0; has_parts && i < node->spans->len; i++)
        collect_comments(node, i, text, done, comments);
    collect_between(text, (Span){*done, has_parts ? written.end : written.start}, comments);
    *done = written.end;
}

/* The comments inside the old value come to stand between the key and the new one. */
static void replace_value(const YamlNode *map, guint index, const char *value, Splices *splices)
{
    Span name = span_at(map, 2 * index), old = span_at(map, 2 * index + 1);
    g_autoptr(GPtrArray) comments = g_ptr_array_new_with_free_func(g_free);
    collect_comments(map, 2 * index + 1, splices->text, &(size_t){name.end}, comments);
    if (!comments->len && old.end > old.start && old.start <= span_line(splices->text, name.end).end) {
        splices_replace(splices, old, value);
        return;
    }
    g_autofree char *indent = yaml_folding_indent(map, splices->text);
    g_autoptr(GString) whole = g_string_new(comments->len ? ":  " : ": ");
    for (guint i = 0; i < comments->len; i++)
        g_string_append_printf(whole, "%s\n%s", (char *)comments->pdata[i], indent);
    splices_replace(splices, (Span){name.end, old.end}, g_string_append(whole, value)->str);
}

void yaml_set(const YamlNode *map, const char *key, const char *value, const char *neighbour,
              Splices *splices)
{
    int index = find_own_key(map, key);
    if (index >= 0) {
        replace_value(map, (guint)index, value, splices);
        return;
    }
    Span before = {0, map->last_end};
    yaml_find_value(map, neighbour, &before);
    if (map->is_flow && !map->items->len) {
        g_autofree char *pair = g_strdup_printf("%s: %s", key, value);
        splices_insert(splices, map->span.end - 1, pair);
    } else if (map->is_flow) {
        g_autofree char *pair = g_strdup_printf(", %s: %s", key, value);
        splices_insert(splices, before.end, pair);
    } else {
        g_autofree char *indent = key_indent(map, splices->text);
        g_autofree char *line = g_strdup_printf("%s%s: %s\n", indent, key, value);
        splices_insert_lines(splices, before.end, line);
    }
}

/* `style` is the first byte of a scalar. */
static bool fits_style(const char *text, char style)
{
    const char *special = "#:,[]{}";
    if (style == '\'')
        special = "#'";
    else if (style == '"')
        special = "#\"\\";
    else if (style == '|' || style == '>')
        special = "#";
    for (const char *at = text; *at; at++)
        if (!g_ascii_isprint(*at) || strchr(special, *at))
            return false;
    return true;
}

bool yaml_extend_text(const YamlNode *map, const char *key, const char *before, const char *after,
                      Splices *splices)
{
    const YamlNode *value = yaml_own_value(map, key);
    if (!value || value->kind != YAML_TEXT || value->is_null)
        return false;
    const char *text = splices->text;
    Span inside = value->span;
    char style = text[inside.start];
    if (style == '&' || style == '!' || !fits_style(before, style) || !fits_style(after, style))
        return false;
    if (style == '\'' || style == '"') {
        inside.start++;
        inside.end--;
    } else if (style == '|' || style == '>') {
        inside.start = span_whole_line(text, inside.start).end;
        inside.start += strspn(text + inside.start, " \r\n");
    }
    splices_insert(splices, inside.start, before);
    splices_insert(splices, inside.end, after);
    return true;
}

/* Only blanks and comments stand between an item and its dash, which starts a line. */
static size_t find_dash(const char *text, size_t item)
{
    for (size_t at = item;;) {
        size_t start = span_line(text, at).start, first = start + strspn(text + start, " ");
        if ((first < item && text[first] == '-') || !start || span_line(text, start - 1).start == start)
            return first;
        at = start - 1;
    }
}

char *yaml_list_indent(const YamlNode *list, const char *text)
{
    return spaces_up_to(text, find_dash(text, span_at(list, 0).start));
}

Listing yaml_listing(const YamlNode *node, const char *text)
{
    Listing listing = node->is_flow ? listing_with_commas("#", node->span.end - 1) : listing_of_lines("#");
    guint step = node->kind == YAML_MAP ? 2 : 1;
    for (guint i = 0; i < node->spans->len; i += step) {
        Span span = {span_at(node, i).start, span_at(node, i + step - 1).end};
        if (!node->is_flow && node->kind == YAML_LIST)
            span.start = find_dash(text, span.start);
        listing_add(&listing, span, false);
    }
    return listing;
}

void yaml_edit_list(const YamlNode *list, const bool *goes, const char *const *added, Splices *splices)
{
    g_auto(Listing) listing = yaml_listing(list, splices->text);
    for (guint i = 0; goes && i < listing.items->len; i++)
        g_array_index(listing.items, ListingItem, i).goes = goes[i];
    listing_edit(&listing, list->is_flow ? added : NULL, splices);
    for (; !list->is_flow && added && *added; added++) {
        g_autofree char *indent = yaml_list_indent(list, splices->text);
        g_autofree char *line = g_strdup_printf("%s- %s\n", indent, *added);
        splices_insert_lines(splices, list->span.end, line);
    }
}
