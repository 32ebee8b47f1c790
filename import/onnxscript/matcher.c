/* Facets are text, so a comparison checks the argument's type too. Where only Python could tell, as for a
 * tensor's values, it comes out unknown. The functions here give NULL for what they cannot translate, and
 * translate() then keeps its source as an unknown condition. */
#include "import/onnxscript/matcher.h"

#include "import/common/formula.h"
#include "import/onnxscript/operand.h"
#include "model/match/dtype.h"
#include "model/match/sample.h"

/* One of Python's comparison operators. */
typedef struct {
    const char *sign;
    Relation relation;
    Relation mirrored; /* with the operands swapped */
    bool is_identity, is_negated;
} Comparator;

static const Comparator comparators[] = {
    {.sign = "==", .relation = RELATION_EQUAL, .mirrored = RELATION_EQUAL},
    {.sign = "!=", .relation = RELATION_EQUAL, .mirrored = RELATION_EQUAL, .is_negated = true},
    {.sign = "is", .relation = RELATION_EQUAL, .mirrored = RELATION_EQUAL, .is_identity = true},
    {.sign = "is not",
     .relation = RELATION_EQUAL,
     .mirrored = RELATION_EQUAL,
     .is_identity = true,
     .is_negated = true},
    {.sign = "<", .relation = RELATION_LESS, .mirrored = RELATION_GREATER},
    {.sign = "<=", .relation = RELATION_AT_MOST, .mirrored = RELATION_AT_LEAST},
    {.sign = ">", .relation = RELATION_GREATER, .mirrored = RELATION_LESS},
    {.sign = ">=", .relation = RELATION_AT_LEAST, .mirrored = RELATION_AT_MOST},
};

static const char *const numeric_types[] = {"int", "float", "complex", "tensor", NULL};

static const Comparator *comparator_of(const char *sign)
{
    for (size_t i = 0; i < G_N_ELEMENTS(comparators); i++)
        if (g_str_equal(comparators[i].sign, sign))
            return &comparators[i];
    return NULL;
}

static bool has_type(Operand constant, const char *type)
{
    return g_strcmp0(constant.type, type) == 0;
}

static bool is_number(Operand constant)
{
    return has_type(constant, "int") || has_type(constant, "float");
}

static bool is_number_or_bool(Operand constant)
{
    return is_number(constant) || has_type(constant, "bool");
}

static double number_of(Operand constant)
{
    if (has_type(constant, "bool"))
        return g_str_equal(constant.text, "true");
    return g_ascii_strtod(constant.text, NULL);
}

/* Compares the facet `key.part`. */
static Condition *compare_part(const char *key, const char *part, Relation relation, const char *value)
{
    g_autofree char *dotted = g_strconcat(key, ".", part, NULL);
    return condition_compare(dotted, relation, value);
}

static Condition *type_is(const char *key, const char *type)
{
    return compare_part(key, "type", RELATION_EQUAL, type);
}

static Condition *type_is_among(const char *key, const char *const *types)
{
    g_autofree char *dotted = g_strconcat(key, ".type", NULL);
    return condition_among(dotted, types);
}

static Condition *is_typed_value(const char *key, const char *type, const char *value)
{
    return condition_and(type_is(key, type), condition_compare(key, RELATION_EQUAL, value));
}

static Condition *has_no_elements(const char *key)
{
    return compare_part(key, "numel", RELATION_EQUAL, "0");
}

static Condition *is_string_like(const char *key, const char *regex, Quotes quotes)
{
    Condition *search = condition_search(key, regex, NULL);
    if (!search)
        return NULL;
    return condition_and(type_is(key, "str"), condition_with_quotes(search, quotes));
}

/* An order is unknown for what is not a number, where `==` would be false. */
static Condition *equals_number(const char *key, const char *text)
{
    Condition *equal = type_is_among(key, numeric_types);
    equal = condition_and(equal, condition_compare(key, RELATION_AT_LEAST, text));
    equal = condition_and(equal, condition_compare(key, RELATION_AT_MOST, text));
    double number = g_ascii_strtod(text, NULL);
    if (number == 0)
        return condition_or(equal, is_typed_value(key, "bool", "false"));
    if (number == 1)
        return condition_or(equal, is_typed_value(key, "bool", "true"));
    return equal;
}

/* `==` would take "1.0" for "1", and "None" for "none". */
static Condition *equals_string(const char *key, const char *text)
{
    if (dtype_is_facet(key))
        return NULL;
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_autofree char *regex = g_strconcat("^", escaped, "$", NULL);
    return is_string_like(key, regex, QUOTES_DOUBLE);
}

static Condition *is_constant(const char *key, Operand constant)
{
    if (has_type(constant, "none"))
        return type_is(key, "none");
    if (has_type(constant, "str"))
        return equals_string(key, constant.text);
    if (has_type(constant, "constant") && !dtype_is_facet(key))
        return NULL;
    return is_typed_value(key, constant.type, constant.text);
}

static bool constants_compare(Operand left, Comparator comparator, Operand right)
{
    if (is_number_or_bool(left) && is_number_or_bool(right) && !comparator.is_identity) {
        double a = number_of(left);
        double b = number_of(right);
        return relation_holds(comparator.relation, (a > b) - (a < b));
    }
    /* Python raises an error for an order of anything else, so no answer is wrong. */
    return has_type(left, right.type) && g_str_equal(left.text, right.text);
}

/* Leaves out the comparator's negation, and takes it that an argument on the left was given. */
static Condition *compare_present(Operand left, Comparator comparator, Operand right)
{
    bool is_order = relation_is_order(comparator.relation);
    if (right.kind != OPERAND_CONSTANT)
        return NULL;
    if (comparator.is_identity && (is_number(right) || has_type(right, "str")))
        return NULL;
    if (left.kind == OPERAND_CONSTANT)
        return formula_constant(constants_compare(left, comparator, right));
    if (left.kind == OPERAND_DTYPE && has_type(right, "constant") && !is_order)
        return condition_compare(left.text, RELATION_EQUAL, right.text);
    if (is_number(right) && (left.kind == OPERAND_COUNT || (left.kind == OPERAND_ARGUMENT && is_order)))
        return condition_compare(left.text, comparator.relation, right.text);
    if (left.kind != OPERAND_ARGUMENT || is_order)
        return NULL;
    if (has_type(right, "bool") && !comparator.is_identity)
        return equals_number(left.text, number_of(right) ? "1" : "0");
    if (is_number(right))
        return equals_number(left.text, right.text);
    return is_constant(left.text, right);
}

static Condition *if_present(Operand argument, Condition *then, bool otherwise)
{
    return formula_choose(condition_defined(argument.text), then, formula_constant(otherwise));
}

static Condition *compare(PyTree *tree, Operand left, Comparator comparator, Operand right)
{
    if (left.kind == OPERAND_CONSTANT && right.kind != OPERAND_CONSTANT) {
        comparator.relation = comparator.mirrored;
        return compare(tree, right, comparator, left);
    }
    Condition *present = compare_present(left, comparator, right);
    if (!present)
        return NULL;
    if (comparator.is_negated)
        present = formula_not(present);
    if (!left.may_be_missing)
        return present;
    bool fallback_compares = constants_compare(operand_fallback(tree, left), comparator, right);
    return if_present(left, present, fallback_compares != comparator.is_negated);
}

static Condition *translate_in(PyTree *tree, const PyNode *item, const PyNode *whole, const char *sample)
{
    const guint most_choices = 100;
    Operand left = operand_read(tree, item, sample);
    Operand right = operand_read(tree, whole, sample);
    Operand keyword = operand_keyword(tree, item);
    if (right.kind == OPERAND_KWARGS && keyword.kind != OPERAND_UNKNOWN)
        return condition_defined(keyword.text);
    if (right.kind == OPERAND_SHAPE && py_is(item, PY_NUMBER, "0"))
        return has_no_elements(right.text);
    if (!py_is_display(whole) || whole->items->len > most_choices)
        return NULL;
    g_autoptr(Condition) any = formula_false();
    for (guint i = 0; i < whole->items->len; i++) {
        Operand choice = operand_read(tree, py_item(whole, i), sample);
        Condition *equal = compare(tree, left, *comparator_of("=="), choice);
        if (!equal)
            return NULL;
        any = formula_or(any, equal);
    }
    return g_steal_pointer(&any);
}

/* X.shape[AXIS] against a constant, where an argument gives the axis. One facet cannot choose another, so
 * each usual axis is spelt out, and any other is unknown. */
static Condition *compare_size_at_argument(PyTree *tree, const PyNode *node, Comparator comparator,
                                           const char *sample)
{
    const int last_axis = 5;
    const PyNode *size = py_item(node, 0);
    if (size->kind != PY_SUBSCRIPT)
        return NULL;
    Operand shape = operand_read(tree, py_item(size, 0), sample);
    Operand axis = operand_read(tree, py_item(size, 1), sample);
    Operand limit = operand_read(tree, py_item(node, 1), sample);
    if (shape.kind != OPERAND_SHAPE || axis.kind != OPERAND_ARGUMENT)
        return NULL;
    g_autoptr(GPtrArray) axes = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autoptr(Condition) any = formula_false();
    for (int i = -SAMPLE_MOST_FROM_END; i <= last_axis; i++) {
        Condition *holds = compare(tree, operand_size(tree, shape, i), comparator, limit);
        if (!holds)
            return NULL;
        const char *number = py_printf(tree, "%d", i);
        g_ptr_array_add(axes, (char *)number);
        any = formula_or(any, formula_and(condition_compare(axis.text, RELATION_EQUAL, number), holds));
    }
    Condition *is_usual = condition_among(axis.text, (const char *const *)axes->pdata);
    is_usual = condition_and(type_is(axis.text, "int"), is_usual);
    return formula_choose(is_usual, g_steal_pointer(&any), formula_unknown(tree, node));
}

static Condition *translate_comparison(PyTree *tree, const PyNode *node, const char *sample)
{
    const PyNode *left = py_item(node, 0);
    const PyNode *right = py_item(node, 1);
    const Comparator *comparator = comparator_of(node->text);
    if (comparator) {
        Condition *plain =
            compare(tree, operand_read(tree, left, sample), *comparator, operand_read(tree, right, sample));
        return plain ? plain : compare_size_at_argument(tree, node, *comparator, sample);
    }
    if (g_str_equal(node->text, "in"))
        return translate_in(tree, left, right, sample);
    if (!g_str_equal(node->text, "not in"))
        return NULL;
    Condition *is_in = translate_in(tree, left, right, sample);
    return is_in ? formula_not(is_in) : NULL;
}

/* Adds the values of `.type` that the class stands for. Returns whether it is known. */
static bool add_types_of_class(GPtrArray *types, const PyNode *class)
{
    static const char *const plain[] = {"bool", "float", "complex", "str", "tuple", "list", NULL};
    if (class->kind == PY_NAME && g_strv_contains(plain, class->text)) {
        g_ptr_array_add(types, (char *)class->text);
    } else if (py_is(class, PY_NAME, "int")) {
        g_ptr_array_add(types, (char *)"int");
        g_ptr_array_add(types, (char *)"bool");
    } else if (py_is_named(class, "torch.Tensor")) {
        g_ptr_array_add(types, (char *)"tensor");
    } else {
        return false;
    }
    return true;
}

static bool add_types(GPtrArray *types, const PyNode *classes)
{
    if (classes->kind != PY_TUPLE)
        return add_types_of_class(types, classes);
    for (guint i = 0; i < classes->items->len; i++)
        if (!add_types_of_class(types, py_item(classes, i)))
            return false;
    return types->len > 0;
}

static Condition *translate_isinstance(PyTree *tree, Operand argument, const PyNode *classes)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    if (argument.kind != OPERAND_ARGUMENT || !add_types(found, classes))
        return NULL;
    const char *const *types = (const char *const *)found->pdata;
    Condition *present = type_is_among(argument.text, types);
    if (!argument.may_be_missing)
        return present;
    return if_present(argument, present, g_strv_contains(types, operand_fallback(tree, argument).type));
}

static bool is_truthy(Operand constant)
{
    if (is_number_or_bool(constant))
        return number_of(constant) != 0;
    return !has_type(constant, "none") && *constant.text;
}

static Condition *argument_is_truthy(const char *key)
{
    static const char *const sequences[] = {"tuple", "list", NULL};
    Condition *has_items = compare_part(key, "len", RELATION_GREATER, "0");
    Condition *is_not_zero = condition_or(condition_compare(key, RELATION_LESS, "0"),
                                          condition_compare(key, RELATION_GREATER, "0"));
    Condition *any = is_typed_value(key, "bool", "true");
    any = condition_or(any, is_string_like(key, "(?s).", QUOTES_SINGLE));
    any = condition_or(any, condition_and(type_is_among(key, sequences), has_items));
    any = condition_or(any, type_is(key, "constant"));
    return condition_or(any, condition_and(type_is_among(key, numeric_types), is_not_zero));
}

static Condition *translate_truth(PyTree *tree, Operand operand)
{
    if (operand.kind == OPERAND_CONSTANT)
        return formula_constant(is_truthy(operand));
    if (operand.kind == OPERAND_ARGUMENT) {
        Condition *present = argument_is_truthy(operand.text);
        if (!operand.may_be_missing)
            return present;
        return if_present(operand, present, is_truthy(operand_fallback(tree, operand)));
    }
    Operand count = operand.kind == OPERAND_COUNT ? operand : operand_length(tree, operand);
    if (count.kind == OPERAND_UNKNOWN)
        return NULL;
    return condition_compare(count.text, RELATION_NOT_EQUAL, "0");
}

/* any(size == 0 for size in X.shape). The parser keeps only the text of a generator. */
static Condition *translate_any(PyTree *tree, const PyNode *call, const char *sample)
{
    g_autofree char *source = py_source(tree, call);
    g_auto(GStrv) parts =
        g_regex_split_simple("^[( ]*any\\( ?(\\w+) == 0 for \\1 in ([\\w.\\[\\]]+)[ )]+$", source, 0, 0);
    if (g_strv_length(parts) <= 2)
        return NULL;
    g_autoptr(PyTree) inner = python_parse("", parts[2], NULL);
    if (!inner || inner->root->items->len != 1)
        return NULL;
    Operand shape = operand_read(tree, py_item(inner->root, 0), sample);
    return shape.kind == OPERAND_SHAPE ? has_no_elements(shape.text) : NULL;
}

/* X.equal(torch.tensor([])), perhaps with the empty tensor moved to X's device. */
static Condition *translate_equal(PyTree *tree, const PyNode *call, const char *sample)
{
    const char *empty_tensor = "^torch\\.tensor\\(\\[\\]\\)(\\.to\\([\\w.\\[\\]]+\\.device\\))?$";
    Operand tensor = operand_read(tree, py_item(py_item(call, 0), 0), sample);
    g_autofree char *other = py_source(tree, py_item(call, 1));
    if (tensor.kind != OPERAND_ARGUMENT || !g_regex_match_simple(empty_tensor, other, 0, 0))
        return NULL;
    return condition_and(compare_part(tensor.text, "rank", RELATION_EQUAL, "1"),
                         has_no_elements(tensor.text));
}

static Condition *translate_test(PyTree *tree, const PyNode *node, const char *sample)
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

static Condition *translate(PyTree *tree, const PyNode *node, const void *sample)
{
    Condition *condition = translate_test(tree, node, sample);
    return condition ? condition : formula_unknown(tree, node);
}

Condition *onnxscript_matcher(PyTree *tree, const PyNode *matcher)
{
    if (matcher->kind != PY_LAMBDA || matcher->items->len != 2 || py_item(matcher, 0)->kind != PY_NAME)
        return formula_unknown(tree, matcher);
    const char *sample = py_item(matcher, 0)->text;
    g_autoptr(Condition) condition = formula_from_python(tree, py_item(matcher, 1), translate, sample);
    /* It still masks sample by sample, which a run that hides its samples cannot judge. */
    if (formula_is_true(condition))
        return condition_defined("sample");
    return g_steal_pointer(&condition);
}
