#include "import/common/torch_condition.h"

#include "import/common/formula.h"
#include "import/common/torch_idioms.h"

static bool compares_platform(const PyNode *node, const char *platform)
{
    if (!py_is(node, PY_BINARY, "==") && !py_is(node, PY_BINARY, "!="))
        return false;
    return py_is_named(py_item(node, 0), "sys.platform") && py_is(py_item(node, 1), PY_STRING, platform);
}

static bool is_release(const PyNode *node)
{
    return node && node->kind == PY_STRING && g_regex_match_simple("^\\d+(\\.\\d+)*$", node->text, 0, 0);
}

static Condition *translate_call(const PyTree *tree, const PyNode *call)
{
    if (py_is_named(py_item(call, 0), "torch.cuda.is_available"))
        return condition_compare("cuda_available", RELATION_EQUAL, "true");
    const char *function = py_callee(call);
    const PyNode *version = py_argument(call, "version", 0);
    if (!g_regex_match_simple("^[a-z]+_older_than$", function, 0, 0) || !is_release(version))
        return formula_unknown(tree, call);
    g_autofree char *package = g_strndup(function, strcspn(function, "_"));
    /* It compares releases, so a nightly of 2.3 is not older than 2.3. */
    g_autofree char *limit = g_strconcat(version->text, ".dev0", NULL);
    return condition_compare(package, RELATION_LESS, limit);
}

/* A switch of torch_lib's _flags module comes from the environment, so only the run can tell its value. */
static bool is_experimental_flag(const PyNode *node)
{
    return node->kind == PY_ATTRIBUTE && py_is(py_item(node, 0), PY_NAME, "_flags") &&
           g_str_has_prefix(node->text, "EXPERIMENTAL_");
}

static Condition *translate(PyTree *tree, const PyNode *node, const void *unused G_GNUC_UNUSED)
{
    if (node->kind == PY_CALL)
        return translate_call(tree, node);
    if (is_experimental_flag(node)) {
        g_autofree char *tag = g_ascii_strdown(node->text, -1);
        return condition_compare(tag, RELATION_EQUAL, "true");
    }
    for (const SystemIdiom *system = system_idioms; system->flag; system++) {
        if (!g_str_equal(py_callee(node), system->flag) && !compares_platform(node, system->platform))
            continue;
        Condition *is_system =
            condition_with_quotes(condition_search("os", system->regex, NULL), QUOTES_SINGLE);
        return py_is(node, PY_BINARY, "!=") ? formula_not(is_system) : is_system;
    }
    return formula_unknown(tree, node);
}

Condition *torch_condition_of(PyTree *tree, const PyNode *condition)
{
    return formula_from_python(tree, condition, translate, NULL);
}
