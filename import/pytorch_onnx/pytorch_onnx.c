#include "import/pytorch_onnx/pytorch_onnx.h"

#include "base/text.h"
#include "import/common/account.h"
#include "import/pytorch_onnx/add.h"
#include "import/pytorch_onnx/classes.h"
#include "import/pytorch_onnx/edit.h"
#include "import/pytorch_onnx/masks.h"
#include "import/syntax/python_comments.h"

/* Any other decorator on a test may skip it, for all that its name tells. */
static const char *const harmless[] = {"parameterized_class",
                                       "instantiate_parametrized_tests",
                                       "no_grad",
                                       "patch",
                                       "object",
                                       "dict",
                                       "staticmethod",
                                       "classmethod",
                                       "enableScriptTest",
                                       "suppress_warnings",
                                       "filterwarnings",
                                       NULL};

typedef struct {
    const Include *include;
    Registry *registry;
    const PyTree *tree;
    GHashTable *read; /* the decorators that have become entries, or have been reported */
} DecoratorLoader;

/* What a decorator is on. Either of the first two may be NULL. */
typedef struct {
    const PyNode *class, *function;
    const GPtrArray *siblings; /* the statements around the function */
} Decorated;

static void select_names(Selector *selector, const PyNode *function)
{
    selector_add(selector, "name", PATTERN_EXACT, function->text, NULL);
    if (!pytorch_is_decorated(function, pytorch_test_generators))
        return;
    g_autofree char *suffixed = g_strconcat(function->text, "_*", NULL);
    g_autofree char *bracketed = g_strconcat(function->text, "[*]", NULL);
    selector_add(selector, "name", PATTERN_GLOB, suffixed, NULL);
    selector_add(selector, "name", PATTERN_GLOB, bracketed, NULL);
}

/* test_add_* must not take in a method that is called test_add_scalar. */
static void except_siblings(Entry *entry, const Decorated *target)
{
    g_autofree char *prefix = g_strconcat(target->function->text, "_", NULL);
    g_autoptr(Selector) others = selector_new();
    for (guint i = 0; i < target->siblings->len; i++) {
        const PyNode *sibling = target->siblings->pdata[i];
        if (sibling->kind == PY_FUNCTION && g_str_has_prefix(sibling->text, prefix))
            select_names(others, sibling);
    }
    if (others->clauses->len)
        g_ptr_array_add(entry->excepts, g_steal_pointer(&others));
}

static bool select_target(const DecoratorLoader *loader, Entry *entry, const Decorated *target,
                          GError **error)
{
    if (target->function)
        select_names(entry->match, target->function);
    if (target->function && pytorch_is_decorated(target->function, pytorch_test_generators))
        except_siblings(entry, target);
    const char *method = target->function ? target->function->text : NULL;
    g_autofree char *suite = pytorch_suite_regex(loader->tree, target->class, method, &entry->source);
    return selector_add(entry->match, "suite", PATTERN_REGEX, suite, error);
}

static char *reason_of(const PyNode *decorator, const char *comment)
{
    const PyNode *given = py_argument(decorator, "reason", pytorch_mask_kind(decorator)->reason_position);
    g_autofree char *said = given && given->kind == PY_STRING ? g_strstrip(g_strdup(given->text)) : NULL;
    return g_strdup(text_or(said, text_or(comment, py_callee(decorator))));
}

static bool load_mask(DecoratorLoader *loader, const PyNode *decorator, const char *comment,
                      const Decorated *target, GError **error)
{
    const DecoratorKind *kind = pytorch_mask_kind(decorator);
    g_autoptr(Entry) entry = entry_new(kind->expect, loader->include->path, decorator->line);
    entry->source.offset = decorator->span.start;
    entry->notes.reason = reason_of(decorator, comment);
    python_comments_add(&entry->notes.comments, loader->tree->source, decorator->span);
    entry->in_part = kind->in_part;
    entry->relax.ignore_dtype = kind->ignore_dtype;
    entry->relax.ignore_shape = kind->ignore_shape;
    if (!select_target(loader, entry, target, error) ||
        !import_set_when(entry, pytorch_mask_condition(loader->tree, decorator), error))
        return fail_in(error, entry->source.file, entry->source.line);
    g_hash_table_add(loader->read, (void *)decorator);
    return import_add_entry(loader->include, loader->registry, g_steal_pointer(&entry), error);
}

static void pass_over(const DecoratorLoader *loader, const PyNode *node, const char *why)
{
    const size_t most_quoted = 80;
    g_autofree char *source = py_source(loader->tree, node);
    g_autofree char *quoted = text_summary(source, most_quoted);
    import_pass_over(loader->registry, loader->include->path, node->line, "'%s' %s", quoted, why);
}

static bool is_unfamiliar(const PyNode *decorator)
{
    const char *name = py_callee(decorator);
    return !g_strv_contains(harmless, name) && !g_strv_contains(pytorch_test_generators, name);
}

static bool load_decorators(DecoratorLoader *loader, const Decorated *target, GError **error)
{
    const PyNode *decorators = py_item(target->function ? target->function : target->class, 0);
    g_auto(Listing) listing = pytorch_decorator_lines(loader->tree, decorators);
    g_autoptr(GPtrArray) comments = listing_reasons(&listing, loader->tree->source);
    for (guint i = 0; i < decorators->items->len; i++) {
        const PyNode *decorator = py_item(decorators, i);
        if (pytorch_mask_kind(decorator)) {
            if (!load_mask(loader, decorator, comments->pdata[i], target, error))
                return false;
        } else if (is_unfamiliar(decorator) && (target->function || strstr(target->class->text, "Test"))) {
            pass_over(loader, decorator, "is a decorator that may mask tests");
            g_hash_table_add(loader->read, (void *)decorator);
        }
    }
    return true;
}

static bool is_redefined(const GPtrArray *statements, guint index)
{
    const PyNode *definition = statements->pdata[index];
    for (guint i = index + 1; i < statements->len; i++)
        if (py_is(statements->pdata[i], definition->kind, definition->text))
            return true;
    return false;
}

/* That function renames both the class and its tests, so their entries would look dead. */
static bool is_instantiated_by_device(const GPtrArray *statements, const PyNode *class)
{
    for (guint i = 0; i < statements->len; i++)
        if (g_str_equal(py_callee(statements->pdata[i]), "instantiate_device_type_tests") &&
            py_is(py_argument(statements->pdata[i], "generic_test_class", 0), PY_NAME, class->text))
            return true;
    return false;
}

static bool is_decorated_test(const PyNode *node)
{
    return node->kind == PY_FUNCTION && g_str_has_prefix(node->text, "test") &&
           py_item(node, 0)->items->len > 0;
}

static bool load_block(DecoratorLoader *loader, const PyNode *block, const PyNode *class, GError **error)
{
    g_autoptr(GPtrArray) statements = pytorch_statements(block);
    for (guint i = 0; i < statements->len; i++) {
        const PyNode *node = statements->pdata[i];
        if (is_decorated_test(node) && !is_redefined(statements, i)) {
            Decorated test = {.class = class, .function = node, .siblings = statements};
            if (!load_decorators(loader, &test, error))
                return false;
        }
        if (node->kind == PY_CLASS && !class && !is_redefined(statements, i) &&
            !is_instantiated_by_device(statements, node)) {
            Decorated whole = {.class = node};
            if (!load_decorators(loader, &whole, error) || !load_block(loader, py_item(node, 2), node, error))
                return false;
        }
    }
    return true;
}

static void pass_over_the_rest(const DecoratorLoader *loader, const PyNode *node);

static void pass_over_decorators(const DecoratorLoader *loader, const PyNode *definition)
{
    const PyNode *decorators = py_item(definition, 0);
    for (guint i = 0; i < decorators->items->len; i++) {
        const PyNode *decorator = py_item(decorators, i);
        if (g_hash_table_contains(loader->read, decorator))
            continue;
        if (pytorch_mask_kind(decorator) || (is_decorated_test(definition) && is_unfamiliar(decorator)))
            pass_over(loader, decorator,
                      "is on something whose tests have no known names, or that is defined again");
        else
            pass_over_the_rest(loader, decorator);
    }
}

static void pass_over_the_rest(const DecoratorLoader *loader, const PyNode *node)
{
    if (node->kind == PY_IMPORT)
        return;
    if (pytorch_may_mask(loader->tree, node)) {
        pass_over(loader, node, "may mask tests, and is not a decorator");
        if (node->kind != PY_COMPOUND)
            return;
    }
    bool is_definition = node->kind == PY_FUNCTION || node->kind == PY_CLASS;
    for (guint i = 0; i < node->items->len; i++) {
        if (is_definition && i == 0)
            pass_over_decorators(loader, node);
        else
            pass_over_the_rest(loader, py_item(node, i));
    }
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_autoptr(PyTree) tree = python_parse(include->path, text, error);
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);
    DecoratorLoader loader = {.include = include, .registry = registry, .tree = tree, .read = read};
    if (!tree || !load_block(&loader, tree->root, NULL, error))
        return false;
    pass_over_the_rest(&loader, tree->root);
    return true;
}

const ListFormat format_pytorch_onnx = {
    .name = "pytorch-onnx",
    .load = load,
    .edit = pytorch_edit,
    .add = pytorch_add,
    .usual_path = "(^|/)test_pytorch_onnx_onnxruntime(_cuda)?\\.py$",
    .preset = "pytorch-onnx",
    .needs_preset = true,
};
