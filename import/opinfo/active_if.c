#include "import/opinfo/active_if.h"

#include "import/common/formula.h"
#include "import/common/torch_condition.h"

static const struct {
    const char *flag, *regex;
} machines[] = {
    {"IS_ARM64", "(?i)^(aarch64|arm64)$"},
    {"IS_X86", "(?i)^(x86_64|amd64|i386)$"},
    {"IS_PPC", "(?i)^ppc64le$"},
    {"IS_S390X", "(?i)^s390x$"},
};

static Condition *translate(PyTree *tree, const PyNode *node, const void *unused G_GNUC_UNUSED)
{
    const char *flag = node->kind == PY_CALL ? "" : py_callee(node);
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++)
        if (g_str_equal(flag, machines[i].flag))
            return condition_with_quotes(condition_search("arch", machines[i].regex, NULL), QUOTES_SINGLE);
    /* These come from the environment, so only the run can tell their values. */
    if (g_str_has_prefix(flag, "TEST_WITH_")) {
        g_autofree char *tag = g_ascii_strdown(flag, -1);
        return condition_compare(tag, RELATION_EQUAL, "true");
    }
    return torch_condition_of(tree, node);
}

Condition *active_if_translate(PyTree *tree, const PyNode *node)
{
    if (node->kind == PY_LAMBDA)
        node = py_item(node, node->items->len - 1);
    return formula_from_python(tree, node, translate, NULL);
}
