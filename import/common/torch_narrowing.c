#include "import/common/torch_narrowing.h"

#include "base/text.h"
#include "import/common/torch_idioms.h"
#include "import/syntax/python_strings.h"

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

/* An item may be the pair of a dict. */
static const char *dtype_of_item(const PyNode *item)
{
    return torch_dtype_of(item->kind == PY_PAIR ? py_item(item, 0) : item);
}

static bool lists_dtypes(const PyNode *written)
{
    if (!py_is_display(written) && written->kind != PY_DICT)
        return false;
    for (guint i = 0; i < written->items->len; i++)
        if (!dtype_of_item(py_item(written, i)))
            return false;
    return true;
}

/* The unified names of the small floats are not torch's. */
static bool have_torch_names(const GPtrArray *dtypes)
{
    for (guint i = 0; i < dtypes->len; i++)
        if (!g_regex_match_simple("^(bool|(b?float|u?int|complex)\\d+)$", dtypes->pdata[i], 0, 0))
            return false;
    return true;
}

static bool can_write_dtypes(const TorchCall *call, const GPtrArray *kept)
{
    if (!call->dtypes)
        return have_torch_names(kept);
    return lists_dtypes(call->dtypes) || (call->meant_dtypes && have_torch_names(call->meant_dtypes));
}

static const char *spell_dtypes(PyTree *tree, const GPtrArray *dtypes)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < dtypes->len; i++)
        g_string_append_printf(text, "%storch.%s", i ? ", " : "", (char *)dtypes->pdata[i]);
    return py_printf(tree, "(%s%s)", text->str, dtypes->len == 1 ? "," : "");
}

static void drop_listed(const PyNode *written, const GPtrArray *going, Splices *splices)
{
    g_auto(Listing) listing = py_listing(written);
    guint left = 0;
    for (guint i = 0; i < written->items->len; i++) {
        bool goes = has_text(going, dtype_of_item(py_item(written, i)));
        g_array_index(listing.items, ListingItem, i).goes = goes;
        left += !goes;
    }
    listing.keeps_last_comma = left == 1 && written->kind == PY_TUPLE;
    listing_edit(&listing, NULL, splices);
}

static GPtrArray *texts_without(const GPtrArray *texts, const GPtrArray *unwanted)
{
    GPtrArray *rest = g_ptr_array_new();
    for (guint i = 0; i < texts->len; i++)
        if (!has_text(unwanted, texts->pdata[i]))
            g_ptr_array_add(rest, texts->pdata[i]);
    return rest;
}

/* A dtype that no known test has stays, as nothing was proven about it. */
static void drop_dtypes(const TorchCall *call, const Edit *edit, const GPtrArray *kept, Splices *splices)
{
    g_autoptr(GPtrArray) freed = points_values(edit->narrowing.freed, "dtype");
    g_autoptr(GPtrArray) going = texts_without(freed, kept);
    if (lists_dtypes(call->dtypes)) {
        drop_listed(call->dtypes, going, splices);
    } else if (going->len) {
        g_autoptr(GPtrArray) staying = texts_without(call->meant_dtypes, going);
        splices_replace(splices, call->dtypes->span, spell_dtypes(call->tree, staying));
    }
}

/* Replaces a value that says nothing, such as None, or else adds to `added`. */
static void set_argument(const TorchCall *call, const char *keyword, const char *value, GPtrArray *added,
                         Splices *splices)
{
    const PyNode *none = py_argument(call->node, keyword, -1);
    if (none)
        splices_replace(splices, none->span, value);
    else
        g_ptr_array_add(added, (char *)py_printf(call->tree, "%s=%s", keyword, value));
}

/* What to write in or after the call's condition, or NULL if it cannot be said. */
static char *spell_condition(const TorchCall *call, const Condition *when)
{
    if (!call->condition_keyword)
        return NULL;
    /* `**options` may hold a condition of its own. */
    for (guint i = 1; i < call->node->items->len; i++)
        if (py_is(py_item(call->node, i), PY_UNARY, "**"))
            return NULL;
    const PyNode *old = py_argument(call->node, call->condition_keyword, -1);
    /* A function that is joined with `and` would never be called. */
    if (old && old->kind == PY_LAMBDA)
        return NULL;
    bool stands_alone = !old || py_is(old, PY_NAME, "True");
    return idioms_spell(call->tree, call->node->span.start, when,
                        stands_alone ? CONDITION_OR : CONDITION_AND);
}

static bool binds_looser_than_and(const PyNode *node)
{
    if (node->kind == PY_OTHER)
        return true;
    if (node->kind != PY_CONDITIONAL && !py_is(node, PY_BINARY, "or"))
        return false;
    bool has_parentheses = node->span.start < py_item(node, 0)->span.start;
    return !has_parentheses;
}

static void write_condition(const TorchCall *call, const char *test, GPtrArray *added, Splices *splices)
{
    const PyNode *old = py_argument(call->node, call->condition_keyword, -1);
    if (!old || py_is(old, PY_NAME, "True")) {
        set_argument(call, call->condition_keyword, test, added, splices);
        return;
    }
    if (binds_looser_than_and(old)) {
        splices_insert(splices, old->span.start, "(");
        splices_insert(splices, old->span.end, ")");
    }
    splices_insert(splices, old->span.end, " and ");
    splices_insert(splices, old->span.end, test);
}

void torch_call_narrow(const TorchCall *call, Edit *edit, Splices *splices)
{
    const PyNode *written = call->dtypes;
    g_autoptr(GPtrArray) kept = points_values(edit->narrowing.kept, "dtype");
    g_autoptr(GPtrArray) devices = points_values(edit->narrowing.kept, "device");
    const GPtrArray *dtypes = NULL;
    if (all_have(edit->narrowing.kept, "dtype") && can_write_dtypes(call, kept))
        dtypes = kept;
    bool can_write_device =
        all_have(edit->narrowing.kept, "device") && devices->len == 1 && call->takes_device;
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
    g_autofree char *condition = NULL;
    if (edit->narrowing.when) {
        condition = spell_condition(call, edit->narrowing.when);
        if (!condition) {
            g_autofree char *when = condition_print(edit->narrowing.when);
            edit_refuse(edit, "%s cannot say '%s' with the names that the file imports",
                        text_or(call->condition_keyword, "it"), when);
            return;
        }
    }
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    if (dtypes && written)
        drop_dtypes(call, edit, dtypes, splices);
    else if (dtypes)
        set_argument(call, "dtypes", spell_dtypes(call->tree, dtypes), added, splices);
    if (device) {
        g_autofree char *quoted = python_quote(device, call->quote);
        set_argument(call, "device_type", quoted, added, splices);
    }
    if (condition)
        write_condition(call, condition, added, splices);
    g_ptr_array_add(added, NULL);
    g_auto(Listing) arguments = py_listing(call->node);
    listing_edit(&arguments, (const char *const *)added->pdata, splices);
}

bool torch_call_can_say(const TorchCall *call, const Condition *when)
{
    g_autofree char *test = spell_condition(call, when);
    return test != NULL;
}
