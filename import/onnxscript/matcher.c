/* Translates a matcher lambda into a condition on a sample's facets. Facets are text, so a comparison checks
 * the argument's type too; and where only Python could tell, as for a tensor's values, it comes out unknown.
 */
#include "import/onnxscript/operand.h"
#include "model/match/dtype.h"
#include "model/match/version.h"

/* A formula without text: the caller keeps the source as an unknown condition. */
static const Formula untranslated = {FORMULA_LEAF};

static bool has_type(Operand constant, const char *type)
{
    return g_strcmp0(constant.type, type) == 0;
}

static bool is_number(Operand constant)
{
    return has_type(constant, "int") || has_type(constant, "float");
}

static double number_of(Operand constant)
{
    return has_type(constant, "bool") ? *constant.text == 't' : g_ascii_strtod(constant.text, NULL);
}

/* An order is unknown for what is not a number, where `==` would be false. */
static Formula equals_number(PyTree *tree, const char *key, double number, const char *text)
{
    bool may_be_bool = number == 0 || number == 1;
    Formula as_number = {
        FORMULA_AND, formula_text(tree, "%s.type in [int, float, complex, tensor] and %s >= %s and %s <= %s",
                                  key, key, text, key, text)};
    Formula as_bool = {
        FORMULA_AND, formula_text(tree, "%s.type == bool and %s == %s", key, key, number ? "true" : "false")};
    return may_be_bool ? formula_or(tree, as_number, as_bool) : as_number;
}

static Formula is_constant(PyTree *tree, const char *key, Operand constant)
{
    Formula same_type = formula_leaf(tree, "%s.type == %s", key, constant.type);
    if (has_type(constant, "none"))
        return same_type;
    if (has_type(constant, "str")) {
        /* `==` would take "1.0" for "1", and "None" for "none". */
        g_autofree char *escaped = g_regex_escape_string(constant.text, -1);
        const char *regex = formula_quote(tree, formula_text(tree, "^%s$", escaped));
        return dtype_is_facet(key) ? untranslated
                                   : formula_and(tree, same_type, formula_leaf(tree, "%s =~ %s", key, regex));
    }
    if (has_type(constant, "constant") && !dtype_is_facet(key))
        return untranslated;
    return formula_and(tree, same_type, formula_leaf(tree, "%s == %s", key, constant.text));
}

static Formula compare_constants(Operand left, const char *sign, Operand right)
{
    bool is_same = has_type(left, right.type) && g_str_equal(left.text, right.text);
    bool are_numbers =
        (is_number(left) || has_type(left, "bool")) && (is_number(right) || has_type(right, "bool"));
    Relation relation;
    if (are_numbers && relation_parse(&sign, &relation))
        return formula_constant(relation_holds(relation, (number_of(left) > number_of(right)) -
                                                             (number_of(left) < number_of(right))));
    /* Python raises an error for an order of anything else, so no answer is wrong. */
    return formula_constant(is_same);
}

/* `sign` is `is`, `==` or an order. */
static Formula compare_present(PyTree *tree, Operand left, const char *sign, Operand right)
{
    bool is_identity = g_str_equal(sign, "is"), is_order = strchr("<>", *sign);
    if (right.kind != OPERAND_CONSTANT || (is_identity && (is_number(right) || has_type(right, "str"))))
        return untranslated;
    if (left.kind == OPERAND_CONSTANT)
        return compare_constants(left, sign, right);
    if (left.kind == OPERAND_DTYPE && has_type(right, "constant") && !is_order)
        return formula_leaf(tree, "%s == %s", left.text, right.text);
    if (is_number(right) && (left.kind == OPERAND_COUNT || (left.kind == OPERAND_ARGUMENT && is_order)))
        return formula_leaf(tree, "%s %s %s", left.text, sign, right.text);
    if (left.kind != OPERAND_ARGUMENT || is_order)
        return untranslated;
    if (has_type(right, "bool") && !is_identity)
        return equals_number(tree, left.text, number_of(right), number_of(right) ? "1" : "0");
    return is_number(right) ? equals_number(tree, left.text, number_of(right), right.text)
                            : is_constant(tree, left.text, right);
}

static Formula if_present(PyTree *tree, Operand argument, Formula then, Formula otherwise)
{
    return formula_choose(tree, formula_leaf(tree, "defined(%s)", argument.text), then, otherwise);
}

static Formula compare(PyTree *tree, Operand left, const char *sign, Operand right)
{
    if (left.kind == OPERAND_CONSTANT && right.kind != OPERAND_CONSTANT) {
        const char *mirrored = *sign == '<' ? ">" : *sign == '>' ? "<" : NULL;
        return compare(tree, right, mirrored ? formula_text(tree, "%s%s", mirrored, sign + 1) : sign, left);
    }
    bool is_negated = g_str_equal(sign, "!=") || g_str_equal(sign, "is not");
    const char *positive = !is_negated ? sign : *sign == '!' ? "==" : "is";
    Formula present = compare_present(tree, left, positive, right);
    if (present.text && is_negated)
        present = formula_not(tree, present);
    if (!left.may_be_missing || !present.text)
        return present;
    Formula missing = compare_constants(operand_fallback(tree, left), positive, right);
    return if_present(tree, left, present, is_negated ? formula_not(tree, missing) : missing);
}

static bool is_display(const PyNode *node)
{
    return node->kind == PY_TUPLE || node->kind == PY_LIST || node->kind == PY_SET;
}

static Formula translate_in(PyTree *tree, const PyNode *item, const PyNode *whole, const char *sample)
{
    const guint most_choices = 100;
    Operand left = operand_read(tree, item, sample), right = operand_read(tree, whole, sample);
    if (right.kind == OPERAND_KWARGS && operand_keyword(tree, item).kind)
        return formula_leaf(tree, "defined(%s)", operand_keyword(tree, item).text);
    if (right.kind == OPERAND_SHAPE && py_is(item, PY_NUMBER, "0"))
        return formula_leaf(tree, "%s.numel == 0", right.text);
    if (!is_display(whole) || whole->items->len > most_choices)
        return untranslated;
    Formula any = formula_constant(false);
    for (guint i = 0; i < whole->items->len; i++) {
        Formula equal = compare(tree, left, "==", operand_read(tree, py_item(whole, i), sample));
        if (!equal.text)
            return untranslated;
        any = formula_or(tree, any, equal);
    }
    return any;
}

static Formula translate_comparison(PyTree *tree, const PyNode *node, const char *sample)
{
    static const char *const signs[] = {"==", "!=", "is", "is not", "<", "<=", ">", ">=", NULL};
    if (g_strv_contains(signs, node->text))
        return compare(tree, operand_read(tree, py_item(node, 0), sample), node->text,
                       operand_read(tree, py_item(node, 1), sample));
    if (!g_str_equal(node->text, "in") && !g_str_equal(node->text, "not in"))
        return untranslated;
    Formula is_in = translate_in(tree, py_item(node, 0), py_item(node, 1), sample);
    return is_in.text && *node->text == 'n' ? formula_not(tree, is_in) : is_in;
}

/* The values of `.type` that the class stands for, or NULL. */
static const char *types_of_class(const PyNode *type)
{
    static const char *const plain[] = {"bool", "float", "complex", "str", "tuple", "list", NULL};
    if (type->kind == PY_NAME && g_strv_contains(plain, type->text))
        return type->text;
    g_autofree char *name = py_dotted_name(type);
    return py_is(type, PY_NAME, "int") ? "int, bool" : g_strcmp0(name, "torch.Tensor") == 0 ? "tensor" : NULL;
}

static Formula translate_isinstance(PyTree *tree, Operand argument, const PyNode *classes)
{
    g_autoptr(GString) types = g_string_new(NULL);
    for (guint i = 0; i < (classes->kind == PY_TUPLE ? classes->items->len : 1); i++) {
        const char *more = types_of_class(classes->kind == PY_TUPLE ? py_item(classes, i) : classes);
        if (!more)
            return untranslated;
        g_string_append_printf(types, "%s%s", i ? ", " : "", more);
    }
    if (argument.kind != OPERAND_ARGUMENT || !types->len)
        return untranslated;
    Formula present = formula_leaf(tree, "%s.type in [%s]", argument.text, types->str);
    if (!argument.may_be_missing)
        return present;
    g_auto(GStrv) each = g_strsplit(types->str, ", ", -1);
    bool fallback_fits = g_strv_contains((const char *const *)each, operand_fallback(tree, argument).type);
    return if_present(tree, argument, present, formula_constant(fallback_fits));
}

static bool is_truthy(Operand constant)
{
    if (is_number(constant) || has_type(constant, "bool"))
        return number_of(constant) != 0;
    return !has_type(constant, "none") && *constant.text;
}

static Formula translate_truth(PyTree *tree, Operand operand)
{
    if (operand.kind == OPERAND_CONSTANT)
        return formula_constant(is_truthy(operand));
    if (operand.kind != OPERAND_ARGUMENT) {
        Operand count = operand.kind == OPERAND_COUNT ? operand : operand_length(tree, operand);
        return count.kind ? formula_leaf(tree, "%s != 0", count.text) : untranslated;
    }
    g_autoptr(GString) text =
        g_string_new("@.type == bool and @ == true or @.type == str and @ =~ '(?s).'"
                     " or @.type in [tuple, list] and @.len > 0 or @.type == constant"
                     " or @.type in [int, float, complex, tensor] and (@ < 0 or @ > 0)");
    g_string_replace(text, "@", operand.text, 0);
    Formula present = {FORMULA_OR, formula_text(tree, "%s", text->str)};
    if (!operand.may_be_missing)
        return present;
    return if_present(tree, operand, present, formula_constant(is_truthy(operand_fallback(tree, operand))));
}

/* any(size == 0 for size in X.shape). The parser keeps only the text of a generator. */
static Formula translate_any(PyTree *tree, const PyNode *call, const char *sample)
{
    g_autofree char *source = py_source(tree, call);
    g_auto(GStrv) parts =
        g_regex_split_simple("^[( ]*any\\( ?(\\w+) == 0 for \\1 in ([\\w.\\[\\]]+)[ )]+$", source, 0, 0);
    g_autoptr(PyTree) inner = g_strv_length(parts) > 2 ? python_parse("", parts[2], NULL) : NULL;
    if (!inner || inner->root->items->len != 1)
        return untranslated;
    Operand shape = operand_read(tree, py_item(inner->root, 0), sample);
    return shape.kind == OPERAND_SHAPE ? formula_leaf(tree, "%s.numel == 0", shape.text) : untranslated;
}

/* X.equal(torch.tensor([])), perhaps with the empty tensor moved to X's device. */
static Formula translate_equal(PyTree *tree, const PyNode *call, const char *sample)
{
    Operand tensor = operand_read(tree, py_item(py_item(call, 0), 0), sample);
    g_autofree char *other = py_source(tree, py_item(call, 1));
    if (tensor.kind != OPERAND_ARGUMENT ||
        !g_regex_match_simple("^torch\\.tensor\\(\\[\\]\\)(\\.to\\([\\w.\\[\\]]+\\.device\\))?$", other, 0,
                              0))
        return untranslated;
    return (Formula){FORMULA_AND,
                     formula_text(tree, "%s.rank == 1 and %s.numel == 0", tensor.text, tensor.text)};
}

static Formula translate_test(PyTree *tree, const PyNode *node, const char *sample)
{
    const PyNode *function = node->kind == PY_CALL ? py_item(node, 0) : NULL;
    if (node->kind == PY_BINARY)
        return translate_comparison(tree, node, sample);
    if (py_is(function, PY_NAME, "isinstance") && node->items->len == 3)
        return translate_isinstance(tree, operand_read(tree, py_item(node, 1), sample), py_item(node, 2));
    if (py_is(function, PY_NAME, "any"))
        return translate_any(tree, node, sample);
    if (py_is(function, PY_ATTRIBUTE, "equal") && node->items->len == 2)
        return translate_equal(tree, node, sample);
    return translate_truth(tree, operand_read(tree, node, sample));
}

static Formula translate(PyTree *tree, const PyNode *node, const void *sample)
{
    Formula formula = translate_test(tree, node, sample);
    return formula.text ? formula : formula_unknown(tree, node);
}

Formula onnxscript_matcher(PyTree *tree, const PyNode *matcher)
{
    if (matcher->kind != PY_LAMBDA || matcher->items->len != 2 || py_item(matcher, 0)->kind != PY_NAME)
        return formula_unknown(tree, matcher);
    Formula formula = formula_from_python(tree, py_item(matcher, 1), translate, py_item(matcher, 0)->text);
    /* It still masks sample by sample, which a run that hides its samples cannot judge. */
    return formula.kind == FORMULA_TRUE ? formula_leaf(tree, "defined(sample)") : formula;
}
