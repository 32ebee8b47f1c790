/* Translates `enabled_if` into a condition on a run's tags. */
#include "import/onnxscript/idioms.h"
#include "import/onnxscript/onnxscript.h"

static bool is_named(const PyNode *node, const char *name)
{
    g_autofree char *dotted = py_dotted_name(node);
    return g_strcmp0(dotted, name) == 0;
}

static bool compares_platform(const PyNode *node, const char *platform)
{
    return (py_is(node, PY_BINARY, "==") || py_is(node, PY_BINARY, "!=")) &&
           is_named(py_item(node, 0), "sys.platform") && py_is(py_item(node, 1), PY_STRING, platform);
}

static Formula translate_call(PyTree *tree, const PyNode *call)
{
    if (is_named(py_item(call, 0), "torch.cuda.is_available"))
        return formula_leaf(tree, "cuda_available == true");
    const char *function = py_callee(call);
    const PyNode *version = py_argument(call, "version", 0);
    if (!g_regex_match_simple("^[a-z]+_older_than$", function, 0, 0) || !version ||
        version->kind != PY_STRING || !g_regex_match_simple("^\\d+(\\.\\d+)*$", version->text, 0, 0))
        return formula_unknown(tree, call);
    /* It compares releases, so a nightly of 2.3 is not older than 2.3. */
    return formula_leaf(tree, "%.*s < %s.dev0", (int)strcspn(function, "_"), function, version->text);
}

static Formula translate(PyTree *tree, const PyNode *node, const void *unused G_GNUC_UNUSED)
{
    if (node->kind == PY_CALL)
        return translate_call(tree, node);
    for (const SystemIdiom *system = system_idioms; system->flag; system++) {
        if (g_str_equal(py_callee(node), system->flag) || compares_platform(node, system->platform)) {
            Formula is_system = formula_leaf(tree, "os =~ '%s'", system->regex);
            return py_is(node, PY_BINARY, "!=") ? formula_not(tree, is_system) : is_system;
        }
    }
    return formula_unknown(tree, node);
}

Formula onnxscript_enabled_if(PyTree *tree, const PyNode *condition)
{
    return formula_from_python(tree, condition, translate, NULL);
}
