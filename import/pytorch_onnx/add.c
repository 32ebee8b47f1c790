#include "import/pytorch_onnx/add.h"

#include "base/order.h"
#include "base/text.h"
#include "import/pytorch_onnx/masks.h"
#include "import/pytorch_onnx/methods.h"
#include "import/syntax/python_names.h"
#include "import/syntax/python_strings.h"

#define OPSET_DECORATOR "skipIfUnsupportedOpsetVersion"

typedef struct {
    const PyTree *tree;
    const ListAddition *addition;
    const FailedMethod *method;
    GPtrArray *decorators; /* the new ones, each a line without its `@` */
} DecoratorPlan;

static bool is_bound(const DecoratorPlan *plan, const char *name)
{
    return py_is_bound(plan->tree, name, plan->method->function->span.start);
}

/* How the file reaches a decorator of pytorch_test_common, or NULL. */
static char *find_decorator(const DecoratorPlan *plan, const char *name)
{
    if (is_bound(plan, name))
        return g_strdup(name);
    for (guint i = 0; i < plan->tree->nodes->len; i++) {
        const PyNode *node = plan->tree->nodes->pdata[i];
        if (node->kind == PY_CALL && g_str_equal(py_callee(node), name))
            return py_dotted_name(py_item(node, 0));
    }
    return is_bound(plan, "pytorch_test_common") ? g_strconcat("pytorch_test_common.", name, NULL) : NULL;
}

static void plan_with_comment(const DecoratorPlan *plan, const char *decorator)
{
    g_autofree char *words = text_on_one_line(plan->addition->reason);
    texts_add_once(plan->decorators, g_strconcat(decorator, "  # ", words, NULL));
}

static void plan_call(const DecoratorPlan *plan, const char *name, const char *arguments,
                      const GPtrArray *tests)
{
    g_autofree char *callee = find_decorator(plan, name);
    if (!callee) {
        failed_tests_refuse(tests, "the file does not import %s; import it", name);
        return;
    }
    g_autofree char *call = g_strdup_printf("%s(%s)", callee, arguments);
    plan_with_comment(plan, call);
}

static void plan_whole_method(const DecoratorPlan *plan)
{
    bool crashes = false;
    for (guint i = 0; i < plan->method->tests->len; i++)
        crashes |= ((FailedTest *)plan->method->tests->pdata[i])->crashes;
    g_autofree char *reason = python_quote(plan->addition->reason, '"');
    /* pytest heeds expectedFailure only in a TestCase, which a class without bases may not be. */
    bool is_plain = !plan->method->class || py_item(plan->method->class, 1)->items->len == 0;
    bool uses_pytest = is_bound(plan, "pytest") && (is_plain || !is_bound(plan, "unittest"));
    if (uses_pytest && crashes)
        g_ptr_array_add(plan->decorators, g_strdup_printf("pytest.mark.skip(reason=%s)", reason));
    else if (uses_pytest)
        g_ptr_array_add(plan->decorators,
                        g_strdup_printf("pytest.mark.xfail(reason=%s, strict=True)", reason));
    else if (!plan->method->class)
        failed_tests_refuse(plan->method->tests, "the file does not import pytest; import it");
    else if (!is_bound(plan, "unittest"))
        failed_tests_refuse(plan->method->tests, "the file does not import unittest; import it");
    else if (crashes)
        g_ptr_array_add(plan->decorators, g_strdup_printf("unittest.skip(%s)", reason));
    else
        plan_with_comment(plan, "unittest.expectedFailure");
}

/* The test's value of the facet, if no other test of the method may have it; else NULL. */
static const char *failing_value(const FailedMethod *method, const FailedTest *test, const char *key)
{
    const char *value = facets_get(test->point->facets, key);
    for (guint i = 0; value && i < method->others->len; i++) {
        const char *other = facets_get(((Point *)method->others->pdata[i])->facets, key);
        if (!other || g_str_equal(other, value))
            return NULL;
    }
    return value;
}

static int compare_opsets(const void *a, const void *b)
{
    return order_numbers(g_ascii_strtoll(*(char *const *)a, NULL, 10),
                         g_ascii_strtoll(*(char *const *)b, NULL, 10));
}

static void plan_opsets(const DecoratorPlan *plan, const GPtrArray *tests)
{
    g_autoptr(GPtrArray) opsets = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < tests->len; i++)
        texts_add_once(opsets, g_strdup(facets_get(((FailedTest *)tests->pdata[i])->point->facets, "opset")));
    g_ptr_array_sort(opsets, compare_opsets);
    g_autofree char *numbers = g_strjoinv(", ", (char **)opsets->pdata);
    g_autofree char *list = g_strconcat("[", numbers, "]", NULL);
    plan_call(plan, OPSET_DECORATOR, list, tests);
}

static bool is_opset(const char *text)
{
    return text && g_regex_match_simple("^[1-9][0-9]{0,5}\\z", text, 0, 0);
}

static void plan_opsets_and_modes(const DecoratorPlan *plan)
{
    g_autoptr(GPtrArray) by_opset = g_ptr_array_new();
    g_autoptr(GPtrArray) scripted = g_ptr_array_new();
    g_autoptr(GPtrArray) traced = g_ptr_array_new();
    for (guint i = 0; i < plan->method->tests->len; i++) {
        FailedTest *test = plan->method->tests->pdata[i];
        const char *is_script = failing_value(plan->method, test, "is_script");
        if (is_opset(failing_value(plan->method, test, "opset")))
            g_ptr_array_add(by_opset, test);
        else if (g_strcmp0(is_script, "True") == 0)
            g_ptr_array_add(scripted, test);
        else if (g_strcmp0(is_script, "False") == 0)
            g_ptr_array_add(traced, test);
        else
            failed_test_refuse(test,
                               "no opset or mode tells it from the other tests of %s; add it to the registry "
                               "with --into %s",
                               plan->method->function->text, plan->addition->registry_path);
    }
    if (by_opset->len)
        plan_opsets(plan, by_opset);
    if (scripted->len)
        plan_call(plan, "skipScriptTest", "", scripted);
    if (traced->len)
        plan_call(plan, "skipTraceTest", "", traced);
}

/* A run of one opset says nothing about the others. */
static bool fails_in_one_opset(const FailedMethod *method)
{
    const char *opset = facets_get(((FailedTest *)method->tests->pdata[0])->point->facets, "opset");
    for (guint i = 1; i < method->tests->len; i++)
        if (g_strcmp0(facets_get(((FailedTest *)method->tests->pdata[i])->point->facets, "opset"), opset) !=
            0)
            return false;
    return is_opset(opset);
}

/* Under the decorators that make tests, and over those that mask: some of them would hide expectedFailure. */
static size_t find_place(const PyTree *tree, const PyNode *function)
{
    const PyNode *decorators = py_item(function, 0);
    guint above = decorators->items->len;
    while (above > 0 && pytorch_mask_kind(py_item(decorators, above - 1)))
        above--;
    if (above > 0)
        return span_whole_line(tree->source, py_item(decorators, above - 1)->span.end).end;
    return span_line(tree->source, function->span.start).start;
}

bool pytorch_add(ListAddition *addition, Splices *splices, GError **error)
{
    g_autoptr(PyTree) tree = python_parse(addition->path, splices->text, error);
    if (!tree)
        return false;
    g_autoptr(GArray) methods = pytorch_failed_methods(tree, addition);
    for (guint i = 0; i < methods->len; i++) {
        const FailedMethod *method = &g_array_index(methods, FailedMethod, i);
        g_autoptr(GPtrArray) decorators = g_ptr_array_new_with_free_func(g_free);
        DecoratorPlan plan = {.tree = tree, .addition = addition, .method = method, .decorators = decorators};
        if (method->others->len || fails_in_one_opset(method))
            plan_opsets_and_modes(&plan);
        else
            plan_whole_method(&plan);
        g_autofree char *indent = span_indent(splices->text, method->function->span.start);
        for (guint j = 0; j < decorators->len; j++) {
            g_autofree char *line = g_strconcat(indent, "@", decorators->pdata[j], "\n", NULL);
            splices_insert(splices, find_place(tree, method->function), line);
        }
    }
    return true;
}
