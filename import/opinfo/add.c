#include "import/opinfo/add.h"

#include "base/text.h"
#include "import/opinfo/decorator.h"
#include "import/opinfo/test_names.h"
#include "import/syntax/python_names.h"
#include "import/syntax/python_strings.h"

/* One DecorateInfo, for the tests that differ only in their dtype. The texts are interned. */
typedef struct {
    const PyNode *op;
    Expect expect;
    const char *class_name, *function, *device;
    GPtrArray *dtypes;
} NewDecoration;

static void new_decoration_clear(void *decoration)
{
    g_ptr_array_unref(((NewDecoration *)decoration)->dtypes);
}

static bool names_function(const OpScan *scan, const char *function)
{
    for (guint i = 0; i < scan->decorations->len; i++)
        if (py_is(decoration_argument(scan->decorations->pdata[i], "test_name"), PY_STRING, function))
            return true;
    return false;
}

/* `words` is FUNCTION_OP. A wrong split would mask nothing, so it must be the only one, and its function
 * known: test_out_linalg_norm is not `test_out_linalg` of `norm`. */
static bool split_name(const OpScan *scan, const char *words, FailedTest *test, NewDecoration *wanted)
{
    const char *op = NULL;
    for (const char *gap = strchr(words, '_'); gap; gap = strchr(gap + 1, '_')) {
        g_autofree char *function = g_strndup(words, (size_t)(gap - words));
        if (!g_tree_lookup_extended(scan->ops, gap + 1, NULL, NULL) || test_names_end_in_namespace(function))
            continue;
        if (op) {
            failed_test_refuse(test, "its op may be '%s' or '%s'; write the DecorateInfo by hand", op,
                               gap + 1);
            return false;
        }
        op = gap + 1;
        wanted->function = g_intern_string(function);
    }
    if (!op || !names_function(scan, wanted->function)) {
        failed_test_refuse(
            test, "its name is not a test and an op that this file names; write the DecorateInfo by hand");
        return false;
    }
    wanted->op = g_tree_lookup(scan->ops, op);
    if (!wanted->op)
        failed_test_refuse(test, "'%s' has no OpInfo call of its own; write the DecorateInfo by hand", op);
    return wanted->op != NULL;
}

static bool can_write_to(const OpScan *scan, const PyNode *op, FailedTest *test)
{
    static const char *const needed[] = {"DecorateInfo", "torch", "unittest"};
    const PyNode *skips = py_argument(op, "skips", -1);
    if (skips && skips->kind != PY_TUPLE && skips->kind != PY_LIST)
        failed_test_refuse(test, "its op's skips are not written out; write the DecorateInfo by hand");
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (!py_is_bound(scan->tree, needed[i], op->span.start))
            failed_test_refuse(test, "the file does not import %s", needed[i]);
    return !test->refusal;
}

static bool is_alike(const NewDecoration *a, const NewDecoration *b)
{
    return a->op == b->op && a->expect == b->expect && a->class_name == b->class_name &&
           a->function == b->function && a->device == b->device;
}

static void plan_test(const OpScan *scan, const ListAddition *addition, FailedTest *test, GArray *planned)
{
    const Test *named = test->point->test;
    const char *device = text_or(facets_get(test->point->facets, "device"), "");
    g_autofree char *class_name = test_names_class_of(named->suite, device);
    g_autofree char *regex = g_strdup_printf("^(\\w+)_%s(?:_(\\w+))?$", device);
    g_auto(GStrv) parts = NULL;
    if (class_name && test_names_show_device(device))
        parts = g_regex_split_simple(regex, named->name, G_REGEX_RAW, 0);
    if (!parts || g_strv_length(parts) < 2) {
        failed_test_refuse(test, "this file masks only the tests of ops; add it with --into %s",
                           addition->registry_path);
        return;
    }
    NewDecoration wanted = {.expect = failed_test_expect(test),
                            .class_name = g_intern_string(class_name),
                            .device = g_intern_string(device)};
    if (!split_name(scan, parts[1], test, &wanted) || !can_write_to(scan, wanted.op, test))
        return;
    guint i = 0;
    while (i < planned->len && !is_alike(&g_array_index(planned, NewDecoration, i), &wanted))
        i++;
    if (i == planned->len) {
        wanted.dtypes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        g_array_append_val(planned, wanted);
    }
    if (!text_is_empty(parts[2]))
        texts_add_once(g_array_index(planned, NewDecoration, i).dtypes,
                       g_strconcat("torch.", parts[2], NULL));
}

static void append_literal(GString *call, const char *before, const char *text, char quote)
{
    g_autofree char *literal = python_quote(text, quote);
    g_string_append_printf(call, "%s%s", before, literal);
}

static char *spell(const NewDecoration *decoration, const char *reason, char quote)
{
    GString *call = g_string_new("DecorateInfo(unittest.");
    if (decoration->expect == EXPECT_SKIP) {
        append_literal(call, "skip(", reason, quote);
        g_string_append_c(call, ')');
    } else {
        g_string_append(call, "expectedFailure");
    }
    append_literal(call, ", ", decoration->class_name, quote);
    append_literal(call, ", ", decoration->function, quote);
    append_literal(call, ", device_type=", decoration->device, quote);
    if (decoration->dtypes->len) {
        g_autofree char *dtypes = g_strjoinv(", ", (char **)decoration->dtypes->pdata);
        g_string_append_printf(call, ", dtypes=(%s%s)", dtypes, decoration->dtypes->len == 1 ? "," : "");
    }
    g_string_append_c(call, ')');
    return g_string_free(call, FALSE);
}

static void write_keyword(const PyNode *op, const GPtrArray *calls, const char *reason, Splices *splices)
{
    const char *text = splices->text;
    g_autofree char *indent = span_indent(text, py_item(op, op->items->len - 1)->span.start);
    g_autofree char *words = text_on_one_line(reason);
    g_autoptr(GString) keyword = g_string_new(NULL);
    if (!span_starts_line(text, op->mark) && op->mark_line > op->line)
        g_string_append_printf(keyword, "\n%s", indent);
    g_string_append_printf(keyword, "skips=(\n%s    # %s\n", indent, words);
    for (guint i = 0; i < calls->len; i++)
        g_string_append_printf(keyword, "%s    %s,\n", indent, (char *)calls->pdata[i]);
    g_string_append_printf(keyword, "%s)", indent);
    g_auto(Listing) arguments = py_listing(op);
    listing_edit(&arguments, (const char *const[]){keyword->str, NULL}, splices);
}

static void write_op(const PyNode *op, const GArray *planned, const char *reason, Splices *splices)
{
    const PyNode *name = py_argument(op, "name", 0);
    char quote = '"';
    if (name->kind == PY_STRING)
        quote = python_quote_of(splices->text + name->span.start);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < planned->len; i++)
        if (g_array_index(planned, NewDecoration, i).op == op)
            g_ptr_array_add(calls, spell(&g_array_index(planned, NewDecoration, i), reason, quote));
    const PyNode *skips = py_argument(op, "skips", -1);
    if (!skips) {
        write_keyword(op, calls, reason, splices);
        return;
    }
    g_auto(Listing) items = py_listing(skips);
    items.keeps_last_comma = true;
    listing_append_group(&items, reason, (const char *const *)calls->pdata, splices);
}

bool opinfo_add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(OpScan) scan = op_scan_new(addition->path, splices->text, error);
    if (!scan)
        return false;
    g_autoptr(GArray) planned = g_array_new(FALSE, FALSE, sizeof(NewDecoration));
    g_array_set_clear_func(planned, new_decoration_clear);
    for (guint i = 0; i < addition->tests->len; i++)
        plan_test(scan, addition, addition->tests->pdata[i], planned);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < planned->len; i++) {
        const PyNode *op = g_array_index(planned, NewDecoration, i).op;
        if (g_hash_table_add(written, (PyNode *)op))
            write_op(op, planned, addition->reason, splices);
    }
    return true;
}
