#include "import/opinfo/edit.h"

#include "base/text.h"
#include "import/common/torch_narrowing.h"
#include "import/opinfo/decorator.h"
#include "import/opinfo/dtypes.h"
#include "import/opinfo/unused_imports.h"
#include "import/syntax/python_names.h"
#include "import/syntax/python_strings.h"

/* What goes, and the lists and calls that it goes from. */
typedef struct {
    const OpScan *scan;
    GHashTable *going;
    GPtrArray *holders;
} Removals;

static void remove_item(const Removals *removals, const PyNode *item)
{
    const PyNode *holder = flow_parent(removals->scan->flow, item);
    g_hash_table_add(removals->going, (PyNode *)item);
    if (!g_ptr_array_find(removals->holders, holder, NULL))
        g_ptr_array_add(removals->holders, (PyNode *)holder);
}

static bool is_bracketed_list(const char *text, const PyNode *node)
{
    return (node->kind == PY_TUPLE || node->kind == PY_LIST) && node->mark < node->span.end &&
           strchr("([", text[node->span.start]);
}

static void plan_removal(const Removals *removals, const Decoration *decoration, Edit *edit)
{
    if (is_bracketed_list(removals->scan->tree->source, flow_parent(removals->scan->flow, decoration->node)))
        remove_item(removals, decoration->node);
    else
        edit_refuse(edit, "it is not an item of a tuple or a list in brackets; delete it by hand");
}

/* A comment directly over `skips=` is about nothing else, even if more arguments follow. */
static void delete_comment_above(const PyNode *keyword, Splices *splices)
{
    const char *text = splices->text;
    Span comment = {span_line(text, keyword->span.start).start, span_line(text, keyword->span.start).start};
    while (span_starts_line(text, keyword->span.start) && comment.start > 0) {
        size_t line_end = comment.start - 1;
        if (line_end > 0 && g_str_has_prefix(text + line_end - 1, "\r\n"))
            line_end--;
        size_t above = span_line(text, line_end).start;
        if (above >= comment.start || text[above + strspn(text + above, " \t")] != '#')
            break;
        comment.start = above;
    }
    splices_delete(splices, comment);
}

/* Only an op's own keyword can go: a helper's parameter may have no default. */
static void remove_emptied(const Removals *removals, const PyNode *list, Splices *splices)
{
    const Flow *flow = removals->scan->flow;
    const PyNode *keyword = flow_parent(flow, list);
    if (is_decorators_keyword(keyword) && is_op_info(flow_parent(flow, keyword))) {
        remove_item(removals, keyword);
        delete_comment_above(keyword, splices);
    } else {
        splices_replace(splices, list->span, list->kind == PY_TUPLE ? "()" : "[]");
    }
}

static void remove_from(const Removals *removals, const PyNode *holder, Splices *splices)
{
    g_auto(Listing) listing = py_listing(holder);
    guint first = holder->items->len - listing.items->len;
    guint kept = 0;
    for (guint i = 0; i < listing.items->len; i++) {
        bool goes = g_hash_table_contains(removals->going, py_item(holder, first + i));
        g_array_index(listing.items, ListingItem, i).goes = goes;
        kept += !goes;
    }
    listing.keeps_last_comma = kept == 1 && holder->kind == PY_TUPLE;
    if (kept > 0 || holder->kind == PY_CALL)
        listing_edit(&listing, NULL, splices);
    else
        remove_emptied(removals, holder, splices);
}

/* expectedFailure takes no reason, so that becomes a comment. */
static void keep_reason(const PyTree *tree, const PyNode *node, const char *reason, Splices *splices)
{
    const char *text = splices->text;
    g_autofree char *indent = span_indent(text, node->span.start);
    g_autofree char *words = text_on_one_line(reason);
    g_autofree char *comment = g_strdup_printf("%s# %s\n", indent, words);
    if (!tree->encoding || g_str_is_ascii(comment))
        splices_insert(splices, span_line(text, node->span.start).start, comment);
}

static void demote(const OpScan *scan, const Decoration *decoration, Edit *edit, Splices *splices)
{
    Decorator decorator = decorator_of(decoration);
    if (decorator.kind != DECORATOR_SKIP) {
        edit_refuse(edit, "it is not written as unittest.skip");
    } else if (!py_is_bound(scan->tree, "unittest", decoration->node->span.start)) {
        edit_refuse(edit, "the file does not import unittest");
    } else {
        if (decorator_reason(decorator))
            keep_reason(scan->tree, decoration->node, decorator_reason(decorator), splices);
        splices_replace(splices, decorator.node->span, "unittest.expectedFailure");
    }
}

static TorchCall call_of(const OpScan *scan, const Decoration *decoration)
{
    TorchCall call = {.tree = scan->tree, .node = decoration->node, .quote = '"'};
    Decorator decorator = decorator_of(decoration);
    const PyNode *class_name = decoration_argument(decoration, "cls_name");
    if (decorator.kind == DECORATOR_TOLERANCE)
        call.dtypes = decorator_tolerances(decorator);
    else
        call.dtypes = decoration_argument(decoration, "dtypes");
    if (is_decorate_info(decoration->node)) {
        call.takes_device = !decoration_argument(decoration, "device_type");
        call.condition_keyword = "active_if";
    }
    if (class_name && class_name->kind == PY_STRING)
        call.quote = python_quote_of(scan->tree->source + class_name->span.start);
    return call;
}

static void narrow(const OpScan *scan, const Decoration *decoration, Edit *edit, Splices *splices)
{
    TorchCall call = call_of(scan, decoration);
    if (!call.dtypes && !is_decorate_info(decoration->node)) {
        edit_refuse(edit, "it holds for every test of its op; put it in a DecorateInfo first");
    } else if (!call.dtypes && !py_is_bound(scan->tree, "torch", decoration->node->span.start)) {
        edit_refuse(edit, "the file does not import torch, which names the dtypes");
    } else {
        g_autoptr(GPtrArray) meant = call.dtypes ? dtypes_read(call.dtypes) : NULL;
        call.meant_dtypes = meant;
        torch_call_narrow(&call, edit, splices);
    }
}

bool opinfo_can_say(const Entry *entry, const char *text, const Condition *when)
{
    g_autoptr(OpScan) scan = op_scan_new(entry->source.file, text, NULL);
    for (guint i = 0; scan && i < scan->decorations->len; i++) {
        const Decoration *decoration = scan->decorations->pdata[i];
        if (decoration->node->span.start == entry->source.offset) {
            TorchCall call = call_of(scan, decoration);
            return torch_call_can_say(&call, when);
        }
    }
    return false;
}

bool opinfo_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(OpScan) scan = op_scan_new(path, splices->text, error);
    if (!scan)
        return false;
    g_autoptr(GHashTable) going = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    Removals removals = {.scan = scan, .going = going, .holders = holders};
    for (guint i = 0; i < scan->decorations->len; i++) {
        const Decoration *decoration = scan->decorations->pdata[i];
        Edit *edit = edits_find(edits, decoration->node->span.start);
        if (!edit)
            continue;
        if (edit->kind == EDIT_DEMOTE)
            demote(scan, decoration, edit, splices);
        else if (edit->kind == EDIT_NARROW)
            narrow(scan, decoration, edit, splices);
        else
            plan_removal(&removals, decoration, edit);
    }
    /* An emptied list adds its op's call to these. */
    for (guint i = 0; i < holders->len; i++)
        remove_from(&removals, holders->pdata[i], splices);
    unused_imports_delete(scan->tree, splices);
    return true;
}
