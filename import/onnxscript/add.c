#include "import/onnxscript/add.h"

#include "base/text.h"
#include "import/onnxscript/op_choice.h"
#include "import/syntax/python_strings.h"

/* One call, for the tests that differ only in their dtype. */
typedef struct {
    OpChoice op;
    Expect expect;
    const char *device, *class_name; /* NULL for any */
    GPtrArray *dtypes;
} NewCall;

static void new_call_clear(void *call)
{
    g_ptr_array_unref(((NewCall *)call)->dtypes);
}

static bool share_facet(const Point *a, const Point *b, const char *key)
{
    return g_strcmp0(facets_get(a->facets, key), facets_get(b->facets, key)) == 0;
}

/* PyTorch makes a class for each device, such as TestOutputCPU. */
static const char *class_of(PyTree *tree, const Point *point)
{
    const char *dot = strrchr(point->test->suite, '.');
    const char *name = dot ? dot + 1 : point->test->suite;
    g_autofree char *device = g_ascii_strup(facets_get(point->facets, "device"), -1);
    size_t length = strlen(name);
    if (g_str_has_suffix(name, device))
        length -= strlen(device);
    return py_printf(tree, "%.*s", (int)length, name);
}

/* As the test's name has it, since the facet's unified names are not all torch's. */
static const char *dtype_of(const Point *point)
{
    g_autofree char *device = g_strconcat("_", facets_get(point->facets, "device"), "_", NULL);
    const char *found = g_strrstr(point->test->name, device);
    const char *dtype = found ? found + strlen(device) : facets_get(point->facets, "dtype");
    return g_regex_match_simple("^[a-z][a-z0-9_]*\\z", dtype, 0, 0) ? dtype : NULL;
}

/* Names the device and the class only where a known test would be masked without them. */
static void spare_others(NewCall *call, PyTree *tree, const Point *point, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        const Point *other = others->pdata[i];
        if (!share_facet(point, other, "op") || !share_facet(point, other, "variant") ||
            !share_facet(point, other, "dtype"))
            continue;
        if (share_facet(point, other, "device"))
            call->class_name = class_of(tree, point);
        else
            call->device = facets_get(point->facets, "device");
    }
}

static bool is_same_call(const NewCall *a, const NewCall *b)
{
    return a->op.info == b->op.info && g_str_equal(a->op.variant, b->op.variant) && a->expect == b->expect &&
           g_strcmp0(a->device, b->device) == 0 && g_strcmp0(a->class_name, b->class_name) == 0;
}

static void plan_test(const OpTable *scan, const ListAddition *addition, FailedTest *test, GArray *calls)
{
    NewCall wanted = {.op = onnxscript_choose_op(scan, addition, test), .expect = failed_test_expect(test)};
    if (!wanted.op.info)
        return;
    const char *dtype = dtype_of(test->point);
    if (!dtype) {
        failed_test_refuse(test, "its dtype has no name in torch; write the entry by hand");
        return;
    }
    spare_others(&wanted, scan->tree, test->point, addition->others);
    guint i = 0;
    while (i < calls->len && !is_same_call(&g_array_index(calls, NewCall, i), &wanted))
        i++;
    if (i == calls->len) {
        wanted.dtypes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
        g_array_append_val(calls, wanted);
    }
    texts_add_once(g_array_index(calls, NewCall, i).dtypes, g_strconcat("torch.", dtype, NULL));
}

/* How the call is laid out. */
typedef struct {
    const char *indent; /* of its arguments */
    char quote;
} CallStyle;

static void append_text(GString *written, const CallStyle *style, const char *keyword, const char *text)
{
    if (text_is_empty(text))
        return;
    g_autofree char *literal = python_quote(text, style->quote);
    g_string_append_printf(written, "%s%s=%s,\n", style->indent, keyword, literal);
}

static void write_call(const OpTable *scan, const NewCall *call, const char *reason, Splices *splices)
{
    const char *text = splices->text;
    const PyNode *first = call->op.info->call;
    const PyNode *last = op_table_end_of_chain(scan, call->op.info);
    g_autofree char *outer = span_indent(text, first->span.start);
    g_autofree char *inner = g_strconcat(outer, strchr(outer, '\t') ? "\t" : "    ", NULL);
    const PyNode *op_name = py_argument(first, "op_info_name", 0);
    CallStyle style = {.indent = inner, .quote = python_quote_of(text + op_name->span.start)};
    g_autofree char *dtypes = g_strjoinv(", ", (char **)call->dtypes->pdata);
    g_autoptr(GString) written = g_string_new(NULL);
    if (last != first && span_starts_line(text, py_item(last, 0)->mark))
        g_string_append_printf(written, "\n%s", outer);
    g_string_append_printf(written, ".%s(\n", expect_names[call->expect]);
    append_text(written, &style, "variant_name", call->op.variant);
    g_string_append_printf(written, "%sdtypes=(%s%s),\n", inner, dtypes, call->dtypes->len == 1 ? "," : "");
    append_text(written, &style, "device_type", call->device);
    append_text(written, &style, "reason", reason);
    append_text(written, &style, "test_class_name", call->class_name);
    g_string_append_printf(written, "%s)", outer);
    splices_insert(splices, last->mark + 1, written->str);
}

bool onnxscript_add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(OpTable) scan = onnxscript_scan(addition->path, splices->text, NULL, error);
    if (!scan)
        return false;
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(NewCall));
    g_array_set_clear_func(calls, new_call_clear);
    for (guint i = 0; i < addition->tests->len; i++)
        plan_test(scan, addition, addition->tests->pdata[i], calls);
    if (!g_regex_match_simple("\\btorch\\.|\\bimport .*\\btorch\\b", splices->text, G_REGEX_RAW, 0))
        failed_tests_refuse(addition->tests, "the file does not import torch, which names the dtypes");
    for (guint i = 0; i < calls->len; i++)
        write_call(scan, &g_array_index(calls, NewCall, i), addition->reason, splices);
    return true;
}
