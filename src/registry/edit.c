#include "registry/edit.h"

#include "base/yaml_splice.h"
#include "registry/write.h"
#include "registry/yaml_anchors.h"

static bool is_same_pattern(const Pattern *a, const Pattern *b)
{
    return a->kind == b->kind && g_str_equal(a->text, b->text);
}

/* Marks the alternatives of `old` that `new` lacks. False if it has others. */
static bool find_dropped(const Clause *old, const Clause *new, bool *goes)
{
    guint kept = 0;
    for (guint i = 0; i < old->patterns->len; i++) {
        bool stays =
            kept < new->patterns->len &&is_same_pattern(old->patterns->pdata[i], new->patterns->pdata[kept]);
        goes[i] = !stays;
        if (stays)
            kept++;
    }
    return kept == new->patterns->len;
}

static void edit_clause(const YamlNode *match, const Clause *old, const Clause *new, Splices *splices)
{
    g_autofree bool *goes = g_new(bool, old ? old->patterns->len : 1);
    const YamlNode *list = yaml_own_value(match, new->key);
    bool only_drops = old && find_dropped(old, new, goes);
    if (only_drops && old->patterns->len == new->patterns->len)
        return;
    if (only_drops && list && list->kind == YAML_LIST && yaml_length(list) == old->patterns->len) {
        yaml_edit_list(list, goes, NULL, splices);
        return;
    }
    g_autofree char *indent = yaml_folding_indent(match, splices->text);
    g_autoptr(GString) value = g_string_new(NULL);
    write_patterns(value, new->key, new->patterns, indent);
    yaml_set(match, new->key, value->str, NULL, splices);
}

static void edit_match(const YamlNode *entry, const Edit *edit, Splices *splices)
{
    const YamlNode *match = yaml_own_value(entry, "match");
    for (guint i = 0; match && i < edit->narrowing.match->clauses->len; i++) {
        const Clause *clause = selector_at(edit->narrowing.match, i);
        edit_clause(match, selector_clause(edit->entry->match, clause->key), clause, splices);
    }
    g_autoptr(GString) was = g_string_new(NULL), is = g_string_new(NULL);
    g_autofree char *indent = yaml_folding_indent(entry, splices->text);
    write_selector(was, edit->entry->match, indent);
    write_selector(is, edit->narrowing.match, indent);
    if (!match && !g_string_equal(was, is))
        yaml_set(entry, "match", is->str, NULL, splices);
}

typedef enum { ITEMS_SHARE_LINES, ITEMS_HAVE_OWN_LINES } ItemLayout;

/* In a list that has no lines of its own, a long exception starts a new one. */
static void add_written(GPtrArray *texts, const GPtrArray *selectors, const char *indent, ItemLayout layout)
{
    const size_t long_text = 60;
    for (guint i = 0; i < selectors->len; i++) {
        GString *text = g_string_new(NULL);
        write_selector(text, selectors->pdata[i], indent);
        if (layout == ITEMS_SHARE_LINES && (text->len > long_text || texts->len > 1)) {
            g_string_prepend(text, indent);
            g_string_prepend_c(text, '\n');
        }
        g_ptr_array_add(texts, g_string_free(text, FALSE));
    }
}

static void add_excepts(const YamlNode *entry, const Edit *edit, Splices *splices)
{
    const YamlNode *list = yaml_own_value(entry, "except");
    g_autofree char *indent = yaml_folding_indent(entry, splices->text);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    if (list && list->kind == YAML_LIST) {
        bool has_own_lines = !list->is_flow || span_starts_line(splices->text, list->span.end - 1);
        add_written(texts, edit->narrowing.excepts, indent,
                    has_own_lines ? ITEMS_HAVE_OWN_LINES : ITEMS_SHARE_LINES);
        yaml_edit_list(list, NULL, (const char *const *)texts->pdata, splices);
        return;
    }
    add_written(texts, edit->entry->excepts, indent, ITEMS_SHARE_LINES);
    add_written(texts, edit->narrowing.excepts, indent, ITEMS_SHARE_LINES);
    g_autoptr(GString) value = g_string_new("[");
    for (guint i = 0; i < texts->len; i++) {
        const char *text = texts->pdata[i];
        if (i > 0)
            g_string_append(value, *text == '\n' ? "," : ", ");
        g_string_append(value, text);
    }
    g_string_append_c(value, ']');
    yaml_set(entry, "except", value->str, "match", splices);
}

/* The old condition keeps its layout if the new text can be written around it. */
static bool extend_when(const YamlNode *entry, const Condition *old, const char *whole, Splices *splices)
{
    g_autofree char *printed = condition_print(old);
    const char *found = strstr(whole, printed);
    if (!found)
        return false;
    g_autofree char *before = g_strndup(whole, (size_t)(found - whole));
    return yaml_extend_text(entry, "when", before, found + strlen(printed), splices);
}

static void add_when(const YamlNode *entry, const Edit *edit, Splices *splices)
{
    const Condition *old = edit->entry->when;
    g_autoptr(Condition) both = condition_and(condition_copy(old), condition_copy(edit->narrowing.when));
    g_autofree char *whole = condition_print(both);
    if (old && extend_when(entry, old, whole, splices))
        return;
    g_autoptr(GString) value = g_string_new(NULL);
    write_scalar(value, whole);
    const char *neighbour = yaml_own_value(entry, "except") ? "except" : "match";
    yaml_set(entry, "when", value->str, neighbour, splices);
}

static void change_entry(const YamlNode *entry, const Edit *edit, Splices *splices)
{
    if (edit->kind == EDIT_DEMOTE)
        yaml_set(entry, "expect", expect_names[EXPECT_XFAIL], NULL, splices);
    if (edit->narrowing.match)
        edit_match(entry, edit, splices);
    if (edit->narrowing.excepts->len)
        add_excepts(entry, edit, splices);
    if (edit->narrowing.when)
        add_when(entry, edit, splices);
}

/* In braces, on one line. */
static char *flow_entry(const Entry *entry)
{
    GString *text = g_string_new(NULL);
    write_entry(text, entry, NULL);
    return g_string_free(text, FALSE);
}

static GPtrArray *flow_entries(const GPtrArray *edits)
{
    GPtrArray *items = g_ptr_array_new_null_terminated(edits->len, g_free, TRUE);
    for (guint i = 0; i < edits->len; i++)
        g_ptr_array_add(items, flow_entry(((Edit *)edits->pdata[i])->entry));
    return items;
}

static GString *block_entries(const GPtrArray *edits, const char *indent)
{
    GString *lines = g_string_new(NULL);
    for (guint i = 0; i < edits->len; i++)
        write_entry(lines, ((Edit *)edits->pdata[i])->entry, indent);
    return lines;
}

/* `end` is where the list's last item ends. */
static void add_to_items(const YamlNode *list, size_t end, const GPtrArray *edits, Splices *splices)
{
    if (list->is_flow) {
        g_autoptr(GPtrArray) items = flow_entries(edits);
        yaml_edit_list(list, NULL, (const char *const *)items->pdata, splices);
        return;
    }
    g_autofree char *indent = yaml_list_indent(list, splices->text);
    g_autoptr(GString) lines = block_entries(edits, indent);
    splices_insert_lines(splices, end, lines->str);
}

static void add_first_entries(const YamlNode *root, const GPtrArray *edits, Splices *splices)
{
    if (root->is_flow) {
        g_autoptr(GPtrArray) items = flow_entries(edits);
        g_autofree char *joined = g_strjoinv(", ", (char **)items->pdata);
        g_autofree char *flow = g_strdup_printf("[%s]", joined);
        yaml_set(root, "entries", flow, NULL, splices);
        return;
    }
    g_autofree char *indent =
        g_strnfill(root->first_item - span_line(splices->text, root->first_item).start + 2, ' ');
    g_autoptr(GString) lines = block_entries(edits, indent);
    Span old = {root->last_end, root->last_end};
    if (!yaml_find_value(root, "entries", &old)) {
        g_string_prepend(lines, "entries:\n");
        g_string_prepend(lines, indent + 2);
    } else if (old.end > old.start) {
        splices_delete(splices, (Span){old.start - 1, old.end});
    }
    splices_insert_lines(splices, old.end, lines->str);
}

/* An included file may be empty, or be just a list. */
static void add_entries(const YamlNode *root, const GPtrArray *edits, Splices *splices)
{
    if (!root) {
        g_autoptr(GString) lines = block_entries(edits, "");
        splices_insert_lines(splices, strlen(splices->text), lines->str);
        return;
    }
    if (root->kind == YAML_LIST) {
        add_to_items(root, root->last_end, edits, splices);
        return;
    }
    const YamlNode *list = yaml_get(root, "entries");
    Span written = {root->last_end, root->last_end};
    yaml_find_value(root, "entries", &written);
    if (list && list->kind == YAML_LIST && yaml_length(list))
        add_to_items(list, written.end, edits, splices);
    else
        add_first_entries(root, edits, splices);
}

static bool is_alias(const YamlNode *list, guint index)
{
    const YamlNode *item = list->items->pdata[index];
    return g_array_index(list->spans, Span, index).start != item->span.start;
}

bool registry_edit(const char *path, const GPtrArray *edits, AnchorPolicy anchors, Splices *splices,
                   GError **error)
{
    g_autoptr(YamlTree) tree = yaml_tree_parse_with_spans(path, splices->text, error);
    if (!tree)
        return false;
    if (((Edit *)edits->pdata[0])->kind == EDIT_ADD) {
        add_entries(tree->root, edits, splices);
        return true;
    }
    const YamlNode *list = tree->root->kind == YAML_LIST ? tree->root : yaml_get(tree->root, "entries");
    g_autofree bool *goes = g_new0(bool, yaml_length(list));
    for (guint i = 0; i < edits->len; i++) {
        Edit *edit = edits->pdata[i];
        guint index = (guint)edit->entry->source.offset;
        if (edit->kind == EDIT_REMOVE)
            goes[index] = true;
        else if (edit->narrowing.when && is_alias(list, index))
            edit_refuse(edit, "it is an alias, so a condition would be written where its anchor is");
        else
            change_entry(list->items->pdata[index], edit, splices);
    }
    yaml_edit_list(list, goes, NULL, splices);
    if (anchors == ANCHORS_MOVE)
        yaml_move_anchors(tree, splices);
    return true;
}
