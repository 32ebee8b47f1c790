#include "import/onnxscript/edit.h"

#include "import/common/torch_narrowing.h"
#include "import/onnxscript/scan.h"

static size_t skip_blanks(const char *text, size_t at)
{
    return at + strspn(text + at, " \t");
}

static bool ends_line(const char *text, size_t at)
{
    at = skip_blanks(text, at);
    return text[at] == '#' || at == span_line(text, at).end;
}

/* Takes out the calls from the one at `dot` up to `end`, which follow what ends at `kept`. Comments from the
 * next line on are theirs. */
static void cut_calls(size_t kept, size_t dot, size_t end, Splices *splices)
{
    const char *text = splices->text;
    bool has_comma = text[skip_blanks(text, end)] == ',';
    size_t after = has_comma ? skip_blanks(text, end) + 1 : end;
    if (span_starts_line(text, dot) && ends_line(text, after) && text[skip_blanks(text, kept)] != '\\') {
        splices_insert(splices, kept, has_comma ? "," : "");
        splices_delete(splices, (Span){span_line(text, kept).end, span_line(text, end).end});
    } else if (text[skip_blanks(text, kept)] == '#') {
        splices_delete(splices, (Span){span_whole_line(text, kept).end, span_line(text, dot).start});
        splices_delete(splices, (Span){dot, end});
    } else {
        splices_delete(splices, (Span){kept, end});
    }
}

static const PyNode *receiver_of(const PyNode *call)
{
    return py_item(py_item(call, 0), 0);
}

/* Whether the call goes together with the one that is chained on it. */
static bool joins_next(const PyNode *call, const GPtrArray *edits)
{
    return call->kind == PY_CALL && py_item(call, 0)->kind == PY_ATTRIBUTE &&
           edits_remove(edits, py_item(call, 0)->mark) && call->span.end == call->mark + 1;
}

/* `done` holds the calls and the lists that have been dealt with. */
static void remove_chained(const Mask *mask, const GPtrArray *edits, GHashTable *done, Splices *splices)
{
    const PyNode *first = mask->node;
    if (g_hash_table_contains(done, first))
        return;
    while (joins_next(receiver_of(first), edits)) {
        first = receiver_of(first);
        g_hash_table_add(done, (void *)first);
    }
    cut_calls(receiver_of(first)->span.end, py_item(first, 0)->mark, mask->node->mark + 1, splices);
}

/* Returns how many items stay. */
static guint mark_removed(Listing *listing, const GPtrArray *edits)
{
    guint kept = 0;
    for (guint i = 0; i < listing->items->len; i++) {
        ListingItem *item = &g_array_index(listing->items, ListingItem, i);
        item->goes = edits_remove(edits, item->span.start);
        kept += !item->goes;
    }
    return kept;
}

static void remove_listed(const PyNode *list, const GPtrArray *edits, Splices *splices)
{
    g_auto(Listing) listing = py_listing(list);
    listing.keeps_last_comma = mark_removed(&listing, edits) == 1 && list->kind == PY_TUPLE;
    listing_edit(&listing, NULL, splices);
}

static void remove_tolerances(const PyNode *op_info, const GPtrArray *edits, Splices *splices)
{
    g_auto(Listing) items = py_listing(py_argument(op_info, "tolerance", -1));
    g_auto(Listing) arguments = py_listing(op_info);
    for (guint i = 0; i < arguments.items->len; i++)
        g_array_index(arguments.items, ListingItem, i).goes =
            py_is(py_item(op_info, i + 1), PY_KEYWORD, "tolerance");
    listing_edit(mark_removed(&items, edits) ? &items : &arguments, NULL, splices);
}

static void demote(const OpTable *scan, const Mask *mask, Edit *edit, Splices *splices)
{
    const PyNode *function = py_item(mask->node, 0);
    const char *text =
        splices->text + (function->kind == PY_ATTRIBUTE ? function->mark : function->span.start);
    bool has_xfail = function->kind == PY_ATTRIBUTE;
    for (guint i = 0; i < scan->tree->nodes->len; i++)
        has_xfail |= py_is(scan->tree->nodes->pdata[i], PY_NAME, "xfail");
    if (!g_str_equal(function->text, "skip")) {
        edit_refuse(edit, "it is not written as a skip");
    } else if (!has_xfail) {
        edit_refuse(edit, "the file does not import xfail");
    } else {
        size_t start = (size_t)(strstr(text, "skip") - splices->text);
        splices_replace(splices, (Span){start, start + strlen("skip")}, "xfail");
    }
}

static TorchCall call_of(PyTree *tree, const Mask *mask)
{
    return (TorchCall){
        .tree = tree,
        .node = mask->node,
        .dtypes = mask_argument(mask, "dtypes"),
        /* Beside a matcher, device_type is about the sample's first argument. */
        .takes_device = !mask_argument(mask, "matcher") && !mask_argument(mask, "device_type"),
        .condition_keyword = "enabled_if",
        .quote = '"',
    };
}

static void narrow(PyTree *tree, const Mask *mask, Edit *edit, Splices *splices)
{
    TorchCall call = call_of(tree, mask);
    torch_call_narrow(&call, edit, splices);
}

bool onnxscript_can_say(const Entry *entry, const char *text, const Condition *when)
{
    g_autoptr(OpTable) scan = onnxscript_scan(entry->source.file, text, NULL, NULL);
    for (guint i = 0; scan && i < scan->masks->len; i++) {
        const Mask *mask = &g_array_index(scan->masks, Mask, i);
        if (mask->offset == entry->source.offset && mask->kind != MASK_TOLERANCE) {
            TorchCall call = call_of(scan->tree, mask);
            return torch_call_can_say(&call, when);
        }
    }
    return false;
}

bool onnxscript_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(OpTable) scan = onnxscript_scan(path, splices->text, NULL, error);
    if (!scan)
        return false;
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    /* Backwards, so that a run of chained calls is met at its last one. */
    for (guint i = scan->masks->len; i-- > 0;) {
        const Mask *mask = &g_array_index(scan->masks, Mask, i);
        Edit *edit = edits_find(edits, mask->offset);
        if (!edit)
            continue;
        if (edit->kind != EDIT_REMOVE && mask->kind == MASK_TOLERANCE)
            edit_refuse(edit, "a tolerance holds for every test of its op and dtype");
        else if (edit->kind == EDIT_DEMOTE)
            demote(scan, mask, edit, splices);
        else if (edit->kind == EDIT_NARROW)
            narrow(scan->tree, mask, edit, splices);
        else if (mask->kind == MASK_CHAINED)
            remove_chained(mask, edits, done, splices);
        else if (mask->kind == MASK_LISTED && g_hash_table_add(done, (void *)mask->holder))
            remove_listed(mask->holder, edits, splices);
        else if (mask->kind == MASK_TOLERANCE && g_hash_table_add(done, (void *)mask->holder))
            remove_tolerances(mask->holder, edits, splices);
    }
    return true;
}
