#include "import/onnxscript/edit.h"

#include "import/onnxscript/idioms.h"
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

static bool has_text(const GPtrArray *texts, const char *text)
{
    return text && g_ptr_array_find_with_equal_func((GPtrArray *)texts, text, g_str_equal, NULL);
}

static bool all_have(const GPtrArray *points, const char *key)
{
    for (guint i = 0; i < points->len; i++)
        if (!facets_get(((Point *)points->pdata[i])->facets, key))
            return false;
    return points->len;
}

/* Whether keeping to these dtypes and this device, either of which may be NULL, lets go of every point. */
static bool frees_all(const GPtrArray *points, const GPtrArray *dtypes, const char *device)
{
    for (guint i = 0; i < points->len; i++) {
        const Facets *facets = ((Point *)points->pdata[i])->facets;
        if ((!dtypes || has_text(dtypes, facets_get(facets, "dtype"))) &&
            (!device || g_strcmp0(device, facets_get(facets, "device")) == 0))
            return false;
    }
    return true;
}

static bool can_write_dtypes(const PyNode *written, const GPtrArray *kept)
{
    for (guint i = 0; written && i < written->items->len; i++)
        if (!onnxscript_dtype(py_item(written, i)))
            return false;
    /* The unified names of the small floats are not torch's. */
    for (guint i = 0; !written && i < kept->len; i++)
        if (!g_regex_match_simple("^(bool|(b?float|u?int|complex)\\d+)$", kept->pdata[i], 0, 0))
            return false;
    return !written || py_is_display(written);
}

/* A dtype that no known test has stays, as nothing was proven about it. */
static void drop_dtypes(const PyNode *written, const Edit *edit, const GPtrArray *kept, Splices *splices)
{
    g_autoptr(GPtrArray) freed = points_values(edit->narrowing.freed, "dtype");
    g_auto(Listing) listing = py_listing(written);
    guint left = 0;
    for (guint i = 0; i < written->items->len; i++) {
        const char *dtype = onnxscript_dtype(py_item(written, i));
        bool goes = has_text(freed, dtype) && !has_text(kept, dtype);
        g_array_index(listing.items, ListingItem, i).goes = goes;
        left += !goes;
    }
    listing.keeps_last_comma = left == 1 && written->kind == PY_TUPLE;
    listing_edit(&listing, NULL, splices);
}

static const char *spell_dtypes(PyTree *tree, const GPtrArray *dtypes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < dtypes->len; i++)
        g_string_append_printf(text, "%storch.%s", i ? ", " : "", (char *)dtypes->pdata[i]);
    return py_printf(tree, "(%s%s)", text->str, dtypes->len == 1 ? "," : "");
}

/* Replaces a value that says nothing, such as None, or else adds to `added`. */
static void set_argument(PyTree *tree, const Mask *mask, const char *keyword, const char *value,
                         GPtrArray *added, Splices *splices)
{
    const PyNode *none = py_argument(mask->node, keyword, -1);
    if (none)
        splices_replace(splices, none->span, value);
    else
        g_ptr_array_add(added, (char *)py_printf(tree, "%s=%s", keyword, value));
}

/* What to write in or after the call's `enabled_if`, or NULL if it cannot be said. */
static char *spell_enabled_if(const PyTree *tree, const Mask *mask, const Condition *when)
{
    if (mask->kind == MASK_TOLERANCE)
        return NULL;
    /* `**options` may hold an enabled_if of its own. */
    for (guint i = 1; i < mask->node->items->len; i++)
        if (py_is(py_item(mask->node, i), PY_UNARY, "**"))
            return NULL;
    const PyNode *old = py_argument(mask->node, "enabled_if", -1);
    bool stands_alone = !old || py_is(old, PY_NAME, "True");
    return idioms_spell(tree, mask->offset, when, stands_alone ? CONDITION_OR : CONDITION_AND);
}

static bool binds_looser_than_and(const PyNode *node)
{
    if (node->kind == PY_LAMBDA || node->kind == PY_OTHER)
        return true;
    if (node->kind != PY_CONDITIONAL && !py_is(node, PY_BINARY, "or"))
        return false;
    bool has_parentheses = node->span.start < py_item(node, 0)->span.start;
    return !has_parentheses;
}

static void write_enabled_if(PyTree *tree, const Mask *mask, const char *test, GPtrArray *added,
                             Splices *splices)
{
    const PyNode *old = py_argument(mask->node, "enabled_if", -1);
    if (!old || py_is(old, PY_NAME, "True")) {
        set_argument(tree, mask, "enabled_if", test, added, splices);
        return;
    }
    if (binds_looser_than_and(old)) {
        splices_insert(splices, old->span.start, "(");
        splices_insert(splices, old->span.end, ")");
    }
    splices_insert(splices, old->span.end, " and ");
    splices_insert(splices, old->span.end, test);
}

static void narrow(PyTree *tree, const Mask *mask, Edit *edit, Splices *splices)
{
    const PyNode *written = mask_argument(mask, "dtypes");
    g_autoptr(GPtrArray) kept = points_values(edit->narrowing.kept, "dtype");
    g_autoptr(GPtrArray) devices = points_values(edit->narrowing.kept, "device");
    const GPtrArray *dtypes = NULL;
    if (all_have(edit->narrowing.kept, "dtype") && can_write_dtypes(written, kept))
        dtypes = kept;
    /* Beside a matcher, device_type is about the sample's first argument. */
    bool can_write_device = all_have(edit->narrowing.kept, "device") && devices->len == 1 &&
                            !mask_argument(mask, "matcher") && !mask_argument(mask, "device_type");
    const char *device = NULL;
    if (can_write_device && !frees_all(edit->narrowing.freed, dtypes, NULL))
        device = devices->pdata[0];
    if (frees_all(edit->narrowing.freed, NULL, device))
        dtypes = NULL;
    bool only_drops_dtypes = written && dtypes && !device;
    if (edit->narrowing.spares_unseen && !only_drops_dtypes) {
        edit_refuse(edit, "the tests that must stay are known only from a complete run");
        return;
    }
    if (!frees_all(edit->narrowing.freed, dtypes, device)) {
        edit_refuse(edit, "dtypes and device_type cannot tell the tests to free from those to keep");
        return;
    }
    g_autofree char *enabled_if = NULL;
    if (edit->narrowing.when) {
        enabled_if = spell_enabled_if(tree, mask, edit->narrowing.when);
        if (!enabled_if) {
            g_autofree char *when = condition_print(edit->narrowing.when);
            edit_refuse(edit, "enabled_if cannot say '%s' with the names that the file imports", when);
            return;
        }
    }
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    if (dtypes && written)
        drop_dtypes(written, edit, dtypes, splices);
    else if (dtypes)
        set_argument(tree, mask, "dtypes", spell_dtypes(tree, dtypes), added, splices);
    if (device) {
        g_autofree char *quoted = condition_quote(device);
        set_argument(tree, mask, "device_type", quoted, added, splices);
    }
    if (enabled_if)
        write_enabled_if(tree, mask, enabled_if, added, splices);
    g_ptr_array_add(added, NULL);
    g_auto(Listing) arguments = py_listing(mask->node);
    listing_edit(&arguments, (const char *const *)added->pdata, splices);
}

bool onnxscript_can_say(const Entry *entry, const char *text, const Condition *when)
{
    g_autoptr(OpTable) scan = onnxscript_scan(entry->source.file, text, NULL, NULL);
    for (guint i = 0; scan && i < scan->masks->len; i++) {
        const Mask *mask = &g_array_index(scan->masks, Mask, i);
        if (mask->offset == entry->source.offset) {
            g_autofree char *test = spell_enabled_if(scan->tree, mask, when);
            return test != NULL;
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
