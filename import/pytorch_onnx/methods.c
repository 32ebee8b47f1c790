#include "import/pytorch_onnx/methods.h"

#include "import/pytorch_onnx/classes.h"

static void failed_method_clear(void *data)
{
    FailedMethod *method = data;
    g_ptr_array_unref(method->tests);
    g_ptr_array_unref(method->others);
}

static bool makes_test(const PyNode *function, const char *name)
{
    if (function->kind != PY_FUNCTION || !g_str_has_prefix(name, function->text))
        return false;
    char next = name[strlen(function->text)];
    return !next || ((next == '_' || next == '[') && pytorch_is_decorated(function, pytorch_test_generators));
}

/* The one with the longest name, and of those the last, which replaces the others. NULL if there is none. */
static const PyNode *find_function(const GPtrArray *statements, const char *name)
{
    const PyNode *found = NULL;
    for (guint i = 0; i < statements->len; i++) {
        const PyNode *node = statements->pdata[i];
        if (makes_test(node, name) && (!found || strlen(node->text) >= strlen(found->text)))
            found = node;
    }
    return found;
}

/* A class's statements, or the module's. */
typedef struct {
    const PyTree *tree;
    const char *path;
    const PyNode *class;
    const GPtrArray *statements;
} TestScope;

static bool runs_function(const TestScope *scope, const PyNode *function, const Pattern *suites,
                          const Test *test)
{
    return makes_test(function, test->name) && find_function(scope->statements, test->name) == function &&
           pattern_matches(suites, "suite", test->suite) == TRUTH_TRUE;
}

/* Moves the function's tests out of `unplaced`. */
static void add_method(GArray *methods, const TestScope *scope, const PyNode *function, GPtrArray *unplaced,
                       const GPtrArray *others)
{
    EntrySource source = {.file = scope->path};
    g_autofree char *regex = pytorch_suite_regex(scope->tree, scope->class, function->text, &source);
    g_autoptr(Pattern) suites = pattern_new(PATTERN_REGEX, regex, NULL);
    g_autoptr(GPtrArray) tests = g_ptr_array_new();
    for (guint i = unplaced->len; suites && i-- > 0;)
        if (runs_function(scope, function, suites, ((FailedTest *)unplaced->pdata[i])->point->test))
            g_ptr_array_add(tests, g_ptr_array_remove_index(unplaced, i));
    if (!tests->len)
        return;
    FailedMethod method = {
        .class = scope->class,
        .function = function,
        .tests = g_steal_pointer(&tests),
        .others = g_ptr_array_new(),
    };
    for (guint i = 0; i < others->len; i++)
        if (runs_function(scope, function, suites, ((Point *)others->pdata[i])->test))
            g_ptr_array_add(method.others, others->pdata[i]);
    g_array_append_val(methods, method);
}

static bool makes_any(const PyNode *function, const GPtrArray *tests)
{
    for (guint i = 0; i < tests->len; i++)
        if (makes_test(function, ((FailedTest *)tests->pdata[i])->point->test->name))
            return true;
    return false;
}

static void search_block(GArray *methods, const PyTree *tree, const PyNode *class, GPtrArray *unplaced,
                         const ListAddition *addition)
{
    g_autoptr(GPtrArray) statements = pytorch_statements(class ? py_item(class, 2) : tree->root);
    TestScope scope = {.tree = tree, .path = addition->path, .class = class, .statements = statements};
    /* Backwards, as a later class replaces one of the same name. */
    for (guint i = statements->len; i-- > 0;) {
        const PyNode *node = statements->pdata[i];
        if (node->kind == PY_CLASS && !class)
            search_block(methods, tree, node, unplaced, addition);
        else if (makes_any(node, unplaced))
            add_method(methods, &scope, node, unplaced, addition->others);
    }
}

GArray *pytorch_failed_methods(const PyTree *tree, const ListAddition *addition)
{
    GArray *methods = g_array_new(FALSE, FALSE, sizeof(FailedMethod));
    g_array_set_clear_func(methods, failed_method_clear);
    g_autoptr(GPtrArray) unplaced = failed_tests_not_refused(addition->tests);
    search_block(methods, tree, NULL, unplaced, addition);
    failed_tests_refuse(unplaced, "this file does not define it; choose its own list, or %s, with --into",
                        addition->registry_path);
    return methods;
}
