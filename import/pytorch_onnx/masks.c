#include "import/pytorch_onnx/masks.h"

#include "base/text.h"
#include "import/common/formula.h"

static const DecoratorKind known_kinds[] = {
    {.name = "skipIfUnsupportedMinOpsetVersion",
     .expect = EXPECT_SKIP,
     .scope = SCOPE_BELOW_OPSET,
     .reason_position = -1},
    {.name = "skipIfUnsupportedMaxOpsetVersion",
     .expect = EXPECT_SKIP,
     .scope = SCOPE_ABOVE_OPSET,
     .reason_position = -1},
    {.name = "skipIfUnsupportedOpsetVersion",
     .expect = EXPECT_SKIP,
     .scope = SCOPE_AT_OPSETS,
     .reason_position = -1},
    {.name = "skipForAllOpsetVersions", .expect = EXPECT_SKIP, .scope = SCOPE_ALWAYS, .reason_position = -1},
    {.name = "skipScriptTest", .expect = EXPECT_SKIP, .scope = SCOPE_SCRIPT, .reason_position = 1},
    {.name = "skipTraceTest", .expect = EXPECT_SKIP, .scope = SCOPE_TRACE, .reason_position = 1},
    /* From when one test ran both modes. */
    {.name = "disableScriptTest",
     .expect = EXPECT_SKIP,
     .scope = SCOPE_ALWAYS,
     .reason_position = -1,
     .in_part = true},
    {.name = "skipDtypeChecking",
     .expect = EXPECT_RELAX,
     .scope = SCOPE_ALWAYS,
     .reason_position = -1,
     .ignore_dtype = true},
    {.name = "skipShapeChecking",
     .expect = EXPECT_RELAX,
     .scope = SCOPE_ALWAYS,
     .reason_position = -1,
     .ignore_shape = true},
    {.name = "skip", .expect = EXPECT_SKIP, .scope = SCOPE_ALWAYS, .reason_position = 0},
    {.name = "skipIf", .expect = EXPECT_SKIP, .scope = SCOPE_UNKNOWN, .reason_position = 1},
    {.name = "skipUnless", .expect = EXPECT_SKIP, .scope = SCOPE_UNKNOWN, .reason_position = 1},
    {.name = "expectedFailure", .expect = EXPECT_XFAIL, .scope = SCOPE_ALWAYS, .reason_position = -1},
};

const DecoratorKind *pytorch_mask_kind(const PyNode *decorator)
{
    static const DecoratorKind other_skip = {
        .name = "", .expect = EXPECT_SKIP, .scope = SCOPE_UNKNOWN, .reason_position = -1};
    static const DecoratorKind other_xfail = {
        .name = "", .expect = EXPECT_XFAIL, .scope = SCOPE_UNKNOWN, .reason_position = -1};
    static const DecoratorKind plain_xfail = {
        .name = "xfail", .expect = EXPECT_XFAIL, .scope = SCOPE_ALWAYS, .reason_position = -1};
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

/* As in pytest.param(..., marks=...) and subtest(..., decorators=...). */
static bool gives_marks(const PyNode *keyword)
{
    if (!g_str_equal(keyword->text, "marks") && !g_str_equal(keyword->text, "decorators"))
        return false;
    const PyNode *marks = py_item(keyword, 0);
    return !py_is_display(marks) || marks->items->len > 0;
}

static bool is_read_by_runner(const PyNode *target)
{
    static const char *const names[] = {"pytestmark", "__test__", "__unittest_skip__",
                                        "__unittest_expecting_failure__", NULL};
    return g_strv_contains(names, py_callee(target));
}

/* A model may well have a `skip` of its own, so the name alone does not tell. */
static bool names_mask(const PyNode *node)
{
    if (g_str_equal(node->text, "expectedFailure"))
        return true;
    if (node->kind != PY_ATTRIBUTE || !pytorch_mask_kind(node))
        return false;
    const char *owner = py_callee(py_item(node, 0));
    return g_str_equal(owner, "mark") || g_str_equal(owner, "unittest");
}

static bool hides_mask(const PyTree *tree, const PyNode *node)
{
    static GRegex *signs;
    if (!signs)
        signs = g_regex_new("^raise\\b.*SkipTest|\\b(?:skip(?:if|[A-Z]\\w*)?|xfail\\w*|importorskip)\\(|"
                            "\\b(?:marks|decorators)\\s*=|\\bmark\\.(?:skip|xfail)|\\bexpectedFailure",
                            G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autofree char *source = py_unparsed_source(tree, node);
    return source && g_regex_match(signs, source, 0, NULL);
}

bool pytorch_may_mask(const PyTree *tree, const PyNode *node)
{
    switch (node->kind) {
    case PY_CALL: return pytorch_mask_kind(node) || g_str_equal(py_callee(node), "importorskip");
    case PY_KEYWORD: return gives_marks(node);
    case PY_ASSIGN: return is_read_by_runner(py_item(node, 0));
    case PY_NAME:
    case PY_ATTRIBUTE: return names_mask(node);
    default: return hides_mask(tree, node);
    }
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

static Condition *compare_opset(Relation relation, const PyNode *opset)
{
    return is_opset(opset) ? condition_compare("opset", relation, opset->text) : NULL;
}

static Condition *at_opsets(const PyNode *list)
{
    if (!list || !py_is_display(list) || list->items->len == 0)
        return NULL;
    g_autofree const char **numbers = g_new0(const char *, list->items->len + 1);
    for (guint i = 0; i < list->items->len; i++) {
        if (!is_opset(py_item(list, i)))
            return NULL;
        numbers[i] = py_item(list, i)->text;
    }
    return condition_among("opset", numbers);
}

/* `below` may be NULL. */
static Condition *in_mode(const char *is_script, const PyNode *below)
{
    if (below && !is_opset(below))
        return NULL;
    Condition *mode = condition_compare("is_script", RELATION_EQUAL, is_script);
    return condition_and(mode, compare_opset(RELATION_LESS, below));
}

/* The opset is a condition and not a match, so that a class whose name lacks it is unknown, and not exempt.
 */
static Condition *translate(MaskScope scope, const PyNode *opsets)
{
    switch (scope) {
    case SCOPE_BELOW_OPSET: return compare_opset(RELATION_LESS, opsets);
    case SCOPE_ABOVE_OPSET: return compare_opset(RELATION_GREATER, opsets);
    case SCOPE_AT_OPSETS: return at_opsets(opsets);
    case SCOPE_SCRIPT: return in_mode("True", opsets);
    case SCOPE_TRACE: return in_mode("False", opsets);
    default: return NULL;
    }
}

Condition *pytorch_mask_condition(const PyTree *tree, const PyNode *decorator)
{
    const DecoratorKind *kind = pytorch_mask_kind(decorator);
    const PyNode *opsets = pytorch_mask_opsets(decorator);
    if (kind->scope == SCOPE_ALWAYS && !(kind->in_part && opsets))
        return NULL;
    Condition *when = translate(kind->scope, opsets);
    return when ? when : formula_unknown(tree, decorator);
}
