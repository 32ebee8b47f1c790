#include "import/pytorch_onnx/edit.h"

#include "base/text.h"
#include "import/pytorch_onnx/masks.h"

static Span span_with_at(const PyTree *tree, const PyNode *decorator)
{
    Span span = decorator->span;
    while (span.start && tree->source[span.start] != '@')
        span.start--;
    return span;
}

Listing pytorch_decorator_lines(const PyTree *tree, const PyNode *decorators)
{
    Listing listing = listing_of_lines("#");
    for (guint i = 0; i < decorators->items->len; i++)
        listing_add(&listing, span_with_at(tree, py_item(decorators, i)), false);
    return listing;
}

/* A comment over a decorator may as well be about the test, so only the one beside it goes. */
static void remove_lines(const PyTree *tree, const PyNode *decorator, Splices *splices)
{
    Span span = span_with_at(tree, decorator);
    splices_delete(splices, (Span){span_line(tree->source, span.start).start,
                                   span_whole_line(tree->source, span.end).end});
}

typedef struct {
    guint64 lowest, highest;
} Extent;

/* False unless each point has an opset. */
static bool find_extent(const GPtrArray *points, Extent *extent)
{
    *extent = (Extent){.lowest = G_MAXUINT64, .highest = 0};
    for (guint i = 0; i < points->len; i++) {
        const char *text = facets_get(((Point *)points->pdata[i])->facets, "opset");
        guint64 opset;
        if (!text || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &opset, NULL))
            return false;
        extent->lowest = MIN(extent->lowest, opset);
        extent->highest = MAX(extent->highest, opset);
    }
    return points->len;
}

static void write_opset(const PyNode *number, guint64 opset, Splices *splices)
{
    g_autofree char *written = g_strdup_printf("%" G_GUINT64_FORMAT, opset);
    splices_replace(splices, number->span, written);
}

static bool shorten_list(const Edit *change, const PyNode *list, Splices *splices)
{
    g_autoptr(GPtrArray) kept = points_values(change->narrowing.kept, "opset");
    g_autoptr(GPtrArray) freed = points_values(change->narrowing.freed, "opset");
    for (guint i = 0; i < freed->len; i++)
        if (g_ptr_array_find_with_equal_func(kept, freed->pdata[i], g_str_equal, NULL))
            return false;
    if (!strchr(")]}", splices->text[list->mark]))
        return false;
    g_auto(Listing) listing = py_listing(list);
    guint staying = 0;
    for (guint i = 0; i < list->items->len; i++) {
        bool goes = g_ptr_array_find_with_equal_func(freed, py_item(list, i)->text, g_str_equal, NULL);
        g_array_index(listing.items, ListingItem, i).goes = goes;
        staying += !goes;
    }
    listing.keeps_last_comma = list->kind == PY_TUPLE && staying == 1;
    listing_edit(&listing, NULL, splices);
    return true;
}

/* The kept points include those that the entry's `when` rules out. */
static void drop_unmasked(Edit *change)
{
    for (guint i = change->narrowing.kept->len; i-- > 0;) {
        Subject subject = point_subject(change->narrowing.kept->pdata[i]);
        if (change->entry->when && condition_evaluate(change->entry->when, &subject) == TRUTH_FALSE)
            g_ptr_array_remove_index_fast(change->narrowing.kept, i);
    }
}

/* A bound moves only as far as the nearest opset that was proven. */
static void narrow(Edit *change, const PyNode *decorator, Splices *splices)
{
    MaskScope scope = pytorch_mask_kind(decorator)->scope;
    const PyNode *opsets = pytorch_mask_opsets(decorator);
    bool is_lower_bound = scope == SCOPE_BELOW_OPSET || scope == SCOPE_SCRIPT || scope == SCOPE_TRACE;
    Extent kept, freed;
    if (!opsets || scope == SCOPE_ALWAYS || change->entry->when->kind == CONDITION_OPAQUE)
        edit_refuse(change, "this decorator has no opset to change");
    else if (!find_extent(change->narrowing.kept, &kept) || !find_extent(change->narrowing.freed, &freed))
        edit_refuse(change, "the opset of one of its tests is not known");
    else if (is_lower_bound && kept.highest < freed.lowest)
        write_opset(opsets, freed.lowest, splices);
    else if (scope == SCOPE_ABOVE_OPSET && freed.highest < kept.lowest)
        write_opset(opsets, freed.highest, splices);
    else if (scope != SCOPE_AT_OPSETS || !shorten_list(change, opsets, splices))
        edit_refuse(change, "no opset in this decorator tells the tests to keep from those to free");
}

/* expectedFailure takes no reason, so that becomes a comment. */
static char *expected_failure_line(const PyTree *tree, const PyNode *decorator)
{
    const PyNode *reason = py_argument(decorator, "reason", 0);
    g_autofree char *words = NULL;
    if (!reason)
        words = g_strdup("");
    else if (reason->kind == PY_STRING)
        words = g_strdup(reason->text);
    else
        words = py_source(tree, reason);
    g_strstrip(g_strdelimit(words, "\r\n\f", ' '));
    g_autofree char *beside = span_text(
        tree->source, (Span){decorator->span.end, span_line(tree->source, decorator->span.end).end});
    return g_strconcat("@unittest.expectedFailure", *words ? "  # " : "", words, beside, "\n", NULL);
}

static void demote(Edit *change, const PyTree *tree, const PyNode *decorators, guint index, Splices *splices)
{
    const PyNode *decorator = py_item(decorators, index);
    const PyNode *callee = decorator->kind == PY_CALL ? py_item(decorator, 0) : decorator;
    g_autofree char *name = py_dotted_name(callee);
    if (g_strcmp0(name, "pytest.mark.skip") == 0 && !py_argument(decorator, NULL, 0)) {
        splices_replace(splices, callee->span, "pytest.mark.xfail");
    } else if (g_strcmp0(name, "unittest.skip") == 0) {
        /* The mark is an attribute of the function, which some of PyTorch's wrappers would hide. */
        while (index && pytorch_mask_kind(py_item(decorators, index - 1)))
            index--;
        Span line = span_line(tree->source, span_with_at(tree, py_item(decorators, index)).start);
        g_autofree char *indent = span_indent(tree->source, line.start);
        g_autofree char *marker = expected_failure_line(tree, decorator);
        g_autofree char *written = g_strconcat(indent, marker, NULL);
        splices_insert(splices, line.start, written);
        remove_lines(tree, decorator, splices);
    } else {
        edit_refuse(change, "only unittest.skip and pytest.mark.skip have a form that expects a failure");
    }
}

static void edit_under(const PyTree *tree, const PyNode *node, const GPtrArray *edits, Splices *splices)
{
    const PyNode *decorators = node->kind == PY_FUNCTION || node->kind == PY_CLASS ? py_item(node, 0) : NULL;
    for (guint i = 0; decorators && i < decorators->items->len; i++) {
        const PyNode *decorator = py_item(decorators, i);
        Edit *change = edits_find(edits, decorator->span.start);
        if (!change)
            continue;
        if (change->kind == EDIT_NARROW)
            drop_unmasked(change);
        bool keeps_nothing = change->narrowing.kept->len == 0 && !change->narrowing.spares_unseen;
        if (change->kind == EDIT_REMOVE || (change->kind == EDIT_NARROW && keeps_nothing))
            remove_lines(tree, decorator, splices);
        else if (change->kind == EDIT_NARROW)
            narrow(change, decorator, splices);
        else
            demote(change, tree, decorators, i, splices);
    }
    for (guint i = 0; i < node->items->len; i++)
        edit_under(tree, py_item(node, i), edits, splices);
}

bool pytorch_edit(const char *path, const GPtrArray *edits, Splices *splices, GError **error)
{
    g_autoptr(PyTree) tree = python_parse(path, splices->text, error);
    if (tree)
        edit_under(tree, tree->root, edits, splices);
    return tree;
}
