#include "import/syntax/formula.h"

#include "model/match/condition.h"

const char *formula_text(PyTree *tree, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(tree->strings, text);
}

const char *formula_quote(PyTree *tree, const char *text)
{
    g_autofree char *quoted = condition_quote(text);
    return g_string_chunk_insert(tree->strings, quoted);
}

/* The language has no constants, but every test has a name. */
Formula formula_constant(bool truth)
{
    return truth ? (Formula){FORMULA_TRUE, "defined(name)"} : (Formula){FORMULA_FALSE, "not defined(name)"};
}

Formula formula_unknown(PyTree *tree, const PyNode *node)
{
    g_autofree char *source = py_source(tree, node);
    return formula_leaf(tree, "unknown(%s)", formula_quote(tree, source));
}

static const char *enclosed(PyTree *tree, Formula formula, FormulaKind within)
{
    return formula.kind < within ? formula_text(tree, "(%s)", formula.text) : formula.text;
}

Formula formula_not(PyTree *tree, Formula operand)
{
    if (operand.kind == FORMULA_TRUE || operand.kind == FORMULA_FALSE)
        return formula_constant(operand.kind == FORMULA_FALSE);
    if (operand.kind == FORMULA_LEAF && g_str_has_prefix(operand.text, "not "))
        return (Formula){FORMULA_LEAF, operand.text + strlen("not ")};
    size_t key_length = strcspn(operand.text, " (");
    if (operand.kind == FORMULA_LEAF && g_str_has_prefix(operand.text + key_length, " == "))
        return formula_leaf(tree, "%.*s !%s", (int)key_length, operand.text, operand.text + key_length + 2);
    return formula_leaf(tree, "not %s", enclosed(tree, operand, FORMULA_LEAF));
}

Formula formula_and(PyTree *tree, Formula left, Formula right)
{
    if (left.kind == FORMULA_FALSE || right.kind == FORMULA_TRUE)
        return left;
    if (left.kind == FORMULA_TRUE || right.kind == FORMULA_FALSE)
        return right;
    return (Formula){FORMULA_AND, formula_text(tree, "%s and %s", enclosed(tree, left, FORMULA_AND),
                                               enclosed(tree, right, FORMULA_AND))};
}

Formula formula_or(PyTree *tree, Formula left, Formula right)
{
    if (left.kind == FORMULA_TRUE || right.kind == FORMULA_FALSE)
        return left;
    if (left.kind == FORMULA_FALSE || right.kind == FORMULA_TRUE)
        return right;
    return (Formula){FORMULA_OR, formula_text(tree, "%s or %s", left.text, right.text)};
}

Formula formula_choose(PyTree *tree, Formula condition, Formula then, Formula otherwise)
{
    if (otherwise.kind == FORMULA_TRUE)
        return formula_or(tree, formula_not(tree, condition), then);
    return formula_or(tree, formula_and(tree, condition, then),
                      formula_and(tree, formula_not(tree, condition), otherwise));
}

Formula formula_from_python(PyTree *tree, const PyNode *node,
                            Formula (*translate)(PyTree *, const PyNode *, const void *), const void *data)
{
    if (py_is(node, PY_NAME, "True") || py_is(node, PY_NAME, "False"))
        return formula_constant(*node->text == 'T');
    if (py_is(node, PY_UNARY, "not"))
        return formula_not(tree, formula_from_python(tree, py_item(node, 0), translate, data));
    if (!py_is(node, PY_BINARY, "and") && !py_is(node, PY_BINARY, "or"))
        return translate(tree, node, data);
    Formula left = formula_from_python(tree, py_item(node, 0), translate, data);
    Formula right = formula_from_python(tree, py_item(node, 1), translate, data);
    return *node->text == 'a' ? formula_and(tree, left, right) : formula_or(tree, left, right);
}
