#include "import/common/formula.h"

/* The language has no constants, but every test has a name. */
Condition *formula_true(void)
{
    return condition_defined("name");
}

Condition *formula_false(void)
{
    return condition_not(formula_true());
}

Condition *formula_constant(bool truth)
{
    return truth ? formula_true() : formula_false();
}

bool formula_is_true(const Condition *condition)
{
    return condition->kind == CONDITION_DEFINED && g_str_equal(condition->key, "name");
}

bool formula_is_false(const Condition *condition)
{
    return condition->kind == CONDITION_NOT && formula_is_true(condition_operand(condition, 0));
}

Condition *formula_unknown(const PyTree *tree, const PyNode *node)
{
    g_autofree char *source = py_source(tree, node);
    return condition_unknown(source);
}

/* Entry ids are derived from the printed text, so its spelling must stay: `!=` does not cancel with a `not`,
 * and parentheses outlast the `not` that needed them. */
Condition *formula_not(Condition *operand)
{
    if (formula_is_false(operand) || operand->spelling.has_leading_not) {
        Condition *inner = g_ptr_array_steal_index(operand->operands, 0);
        condition_free(operand);
        return inner;
    }
    if (operand->kind == CONDITION_COMPARE && operand->relation == RELATION_EQUAL)
        return condition_not(operand);
    bool is_chain = operand->kind == CONDITION_AND || operand->kind == CONDITION_OR;
    if (is_chain && !operand->spelling.is_list)
        operand->spelling.has_parentheses = true;
    Condition *negation = condition_not(operand);
    negation->spelling.has_leading_not = true;
    return negation;
}

static Condition *keep_first(Condition *kept, Condition *dropped)
{
    condition_free(dropped);
    return kept;
}

Condition *formula_and(Condition *left, Condition *right)
{
    if (formula_is_false(left) || formula_is_true(right))
        return keep_first(left, right);
    if (formula_is_true(left) || formula_is_false(right))
        return keep_first(right, left);
    return condition_and(left, right);
}

Condition *formula_or(Condition *left, Condition *right)
{
    if (formula_is_true(left) || formula_is_false(right))
        return keep_first(left, right);
    if (formula_is_false(left) || formula_is_true(right))
        return keep_first(right, left);
    return condition_or(left, right);
}

Condition *formula_choose(Condition *condition, Condition *then, Condition *otherwise)
{
    if (formula_is_true(otherwise)) {
        condition_free(otherwise);
        return formula_or(formula_not(condition), then);
    }
    Condition *opposite = formula_not(condition_copy(condition));
    return formula_or(formula_and(condition, then), formula_and(opposite, otherwise));
}

Condition *formula_from_python(PyTree *tree, const PyNode *node, TestTranslator translate, const void *data)
{
    if (py_is(node, PY_NAME, "True"))
        return formula_true();
    if (py_is(node, PY_NAME, "False"))
        return formula_false();
    if (py_is(node, PY_UNARY, "not"))
        return formula_not(formula_from_python(tree, py_item(node, 0), translate, data));
    if (!py_is(node, PY_BINARY, "and") && !py_is(node, PY_BINARY, "or"))
        return translate(tree, node, data);
    Condition *left = formula_from_python(tree, py_item(node, 0), translate, data);
    Condition *right = formula_from_python(tree, py_item(node, 1), translate, data);
    if (g_str_equal(node->text, "and"))
        return formula_and(left, right);
    return formula_or(left, right);
}
