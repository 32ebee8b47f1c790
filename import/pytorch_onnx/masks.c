/* What the decorators of pytorch_test_common.py, unittest and pytest mean. */
#include "base/text.h"
#include "import/pytorch_onnx/pytorch_onnx.h"

static const MaskKind known_kinds[] = {
    {"skipIfUnsupportedMinOpsetVersion", EXPECT_SKIP, SCOPE_BELOW_OPSET, -1},
    {"skipIfUnsupportedMaxOpsetVersion", EXPECT_SKIP, SCOPE_ABOVE_OPSET, -1},
    {"skipIfUnsupportedOpsetVersion", EXPECT_SKIP, SCOPE_AT_OPSETS, -1},
    {"skipForAllOpsetVersions", EXPECT_SKIP, SCOPE_ALWAYS, -1},
    {"skipScriptTest", EXPECT_SKIP, SCOPE_SCRIPT, 1},
    {"skipTraceTest", EXPECT_SKIP, SCOPE_TRACE, 1},
    /* From when one test ran both modes. */
    {"disableScriptTest", EXPECT_SKIP, SCOPE_ALWAYS, -1, .in_part = true},
    {"skipDtypeChecking", EXPECT_RELAX, SCOPE_ALWAYS, -1, .ignore_dtype = true},
    {"skipShapeChecking", EXPECT_RELAX, SCOPE_ALWAYS, -1, .ignore_shape = true},
    {"skip", EXPECT_SKIP, SCOPE_ALWAYS, 0},
    {"skipIf", EXPECT_SKIP, SCOPE_UNKNOWN, 1},
    {"skipUnless", EXPECT_SKIP, SCOPE_UNKNOWN, 1},
    {"expectedFailure", EXPECT_XFAIL, SCOPE_ALWAYS, -1},
};

const MaskKind *pytorch_mask_kind(const PyNode *decorator)
{
    static const MaskKind other_skip = {"", EXPECT_SKIP, SCOPE_UNKNOWN, -1};
    static const MaskKind other_xfail = {"", EXPECT_XFAIL, SCOPE_UNKNOWN, -1};
    static const MaskKind plain_xfail = {"xfail", EXPECT_XFAIL, SCOPE_ALWAYS, -1};
    const char *name = py_callee(decorator);
    for (size_t i = 0; i < G_N_ELEMENTS(known_kinds); i++)
        if (g_str_equal(name, known_kinds[i].name))
            return &known_kinds[i];
    if (g_str_equal(name, plain_xfail.name) && !py_argument(decorator, "condition", 0))
        return &plain_xfail;
    if (text_starts_with_any(name, (const char *const[]){"xfail", "expectedFailure", NULL}))
        return &other_xfail;
    return g_str_has_prefix(name, "skip") ? &other_skip : NULL;
}

const PyNode *pytorch_mask_opsets(const PyNode *decorator)
{
    for (guint i = 1; decorator->kind == PY_CALL && i < decorator->items->len; i++) {
        const PyNode *argument = py_item(decorator, i);
        if (py_is(argument, PY_KEYWORD, "reason"))
            continue;
        const PyNode *value = argument->kind == PY_KEYWORD ? py_item(argument, 0) : argument;
        return py_is(value, PY_NAME, "None") ? NULL : value;
    }
    return NULL;
}

static bool is_opset(const PyNode *node)
{
    return node && node->kind == PY_NUMBER &&
           g_ascii_string_to_unsigned(node->text, 10, 0, G_MAXINT, NULL, NULL);
}

static char *at_opsets(const PyNode *list)
{
    if (!list || (list->kind != PY_LIST && list->kind != PY_TUPLE && list->kind != PY_SET) ||
        !list->items->len)
        return NULL;
    g_autoptr(GString) numbers = g_string_new(NULL);
    for (guint i = 0; i < list->items->len; i++) {
        if (!is_opset(py_item(list, i)))
            return NULL;
        g_string_append_printf(numbers, "%s%s", i ? ", " : "", py_item(list, i)->text);
    }
    return g_strdup_printf("opset in [%s]", numbers->str);
}

static char *in_mode(const char *mode, const PyNode *below)
{
    if (!below)
        return g_strdup(mode);
    return is_opset(below) ? g_strdup_printf("%s and opset < %s", mode, below->text) : NULL;
}

/* The opset is a condition and not a match, so that a class whose name lacks it is unknown, and not exempt.
 */
static char *translate(MaskScope scope, const PyNode *opsets)
{
    switch (scope) {
    case SCOPE_BELOW_OPSET: return is_opset(opsets) ? g_strconcat("opset < ", opsets->text, NULL) : NULL;
    case SCOPE_ABOVE_OPSET: return is_opset(opsets) ? g_strconcat("opset > ", opsets->text, NULL) : NULL;
    case SCOPE_AT_OPSETS: return at_opsets(opsets);
    case SCOPE_SCRIPT: return in_mode("is_script == True", opsets);
    case SCOPE_TRACE: return in_mode("is_script == False", opsets);
    default: return NULL;
    }
}

char *pytorch_mask_condition(const PyTree *tree, const PyNode *decorator)
{
    const MaskKind *kind = pytorch_mask_kind(decorator);
    const PyNode *opsets = pytorch_mask_opsets(decorator);
    if (kind->scope == SCOPE_ALWAYS && !(kind->in_part && opsets))
        return NULL;
    char *when = translate(kind->scope, opsets);
    g_autofree char *source = py_source(tree, decorator);
    g_autofree char *quoted = condition_quote(source);
    return when ? when : g_strdup_printf("unknown(%s)", quoted);
}
