#include "import/onnxscript/operand.h"

#include "import/common/torch_idioms.h"
#include "import/onnxscript/scan.h"
#include "model/match/sample.h"

static const Operand unknown = {.kind = OPERAND_UNKNOWN};
static const Operand none = {.kind = OPERAND_CONSTANT, .text = "none", .type = "none"};

static Operand constant_of(const char *type, const char *text)
{
    return (Operand){.kind = OPERAND_CONSTANT, .text = text, .type = type};
}

static Operand facet_of(OperandKind kind, const char *facet)
{
    return (Operand){.kind = kind, .text = facet};
}

static bool is_decimal(const PyNode *node)
{
    return node->kind == PY_NUMBER && g_regex_match_simple("^\\d+(\\.\\d*)?(e-?\\d+)?$", node->text, 0, 0);
}

static Operand number_of(const char *text)
{
    return constant_of(strpbrk(text, ".e") ? "float" : "int", text);
}

static Operand read_constant(PyTree *tree, const PyNode *node)
{
    if (is_decimal(node))
        return number_of(node->text);
    if (py_is(node, PY_UNARY, "-") && is_decimal(py_item(node, 0)))
        return number_of(py_printf(tree, "-%s", py_item(node, 0)->text));
    if (node->kind == PY_STRING)
        return constant_of("str", node->text);
    if (py_is(node, PY_NAME, "True"))
        return constant_of("bool", "true");
    if (py_is(node, PY_NAME, "False"))
        return constant_of("bool", "false");
    if (torch_dtype_of(node))
        return constant_of("constant", torch_dtype_of(node));
    return py_is(node, PY_NAME, "None") ? none : unknown;
}

Operand operand_fallback(PyTree *tree, Operand argument)
{
    return argument.fallback ? read_constant(tree, argument.fallback) : none;
}

/* A fallback has none of an argument's parts, or would have them without a facet to say so. Either way the
 * facet is missing, and a comparison of it is unknown. */
static Operand part_of(PyTree *tree, Operand whole, OperandKind kind, const char *part)
{
    return facet_of(kind, py_printf(tree, "%s.%s", whole.text, part));
}

Operand operand_keyword(PyTree *tree, const PyNode *name)
{
    if (!name || name->kind != PY_STRING ||
        !g_regex_match_simple("^(?!len$)[A-Za-z_][A-Za-z0-9_]*\\z", name->text, 0, 0))
        return unknown;
    return facet_of(OPERAND_ARGUMENT, py_printf(tree, "kwargs.%s", name->text));
}

Operand operand_length(PyTree *tree, Operand operand)
{
    if (operand.kind == OPERAND_SHAPE)
        return part_of(tree, operand, OPERAND_COUNT, "rank");
    bool has_items =
        operand.kind == OPERAND_ARGS || operand.kind == OPERAND_KWARGS || operand.kind == OPERAND_ARGUMENT;
    return has_items ? part_of(tree, operand, OPERAND_COUNT, "len") : unknown;
}

Operand operand_size(PyTree *tree, Operand shape, int axis)
{
    return part_of(tree, shape, OPERAND_COUNT, py_printf(tree, "shape.%d", axis));
}

static Operand read_part_of_sample(const char *name)
{
    if (g_str_equal(name, "input"))
        return facet_of(OPERAND_ARGUMENT, name);
    if (g_str_equal(name, "args"))
        return facet_of(OPERAND_ARGS, name);
    if (g_str_equal(name, "kwargs"))
        return facet_of(OPERAND_KWARGS, name);
    return unknown;
}

static Operand read_attribute(PyTree *tree, const PyNode *node, const char *sample)
{
    const char *name = node->text;
    if (py_is(py_item(node, 0), PY_NAME, sample))
        return read_part_of_sample(name);
    Operand tensor = operand_read(tree, py_item(node, 0), sample);
    if (tensor.kind != OPERAND_ARGUMENT)
        return unknown;
    if (g_str_equal(name, "shape"))
        return facet_of(OPERAND_SHAPE, tensor.text);
    if (g_str_equal(name, "dtype"))
        return part_of(tree, tensor, OPERAND_DTYPE, name);
    if (g_str_equal(name, "ndim"))
        return part_of(tree, tensor, OPERAND_COUNT, "rank");
    return unknown;
}

static Operand read_item(PyTree *tree, Operand whole, const PyNode *subscript)
{
    if (whole.kind == OPERAND_KWARGS)
        return operand_keyword(tree, subscript);
    Operand written = read_constant(tree, subscript);
    gint64 index;
    if (g_strcmp0(written.type, "int") != 0 ||
        !g_ascii_string_to_signed(written.text, 10, -SAMPLE_MOST_FROM_END, G_MAXINT, &index, NULL))
        return unknown;
    if (whole.kind == OPERAND_SHAPE)
        return operand_size(tree, whole, (int)index);
    if (whole.kind == OPERAND_ARGS || (whole.kind == OPERAND_ARGUMENT && index >= 0))
        return part_of(tree, whole, OPERAND_ARGUMENT, py_printf(tree, "%d", (int)index));
    return unknown;
}

static Operand read_get(PyTree *tree, const PyNode *call)
{
    Operand argument = operand_keyword(tree, py_argument(call, NULL, 0));
    argument.may_be_missing = true;
    argument.fallback = call->items->len > 2 ? py_item(call, 2) : NULL;
    return argument.kind && operand_fallback(tree, argument).kind ? argument : unknown;
}

static Operand read_call(PyTree *tree, const PyNode *call, const char *sample)
{
    const PyNode *function = py_item(call, 0);
    const PyNode *only = call->items->len == 2 ? py_item(call, 1) : NULL;
    if (py_is(function, PY_NAME, "len") && only)
        return operand_length(tree, operand_read(tree, only, sample));
    if (function->kind != PY_ATTRIBUTE)
        return unknown;
    bool is_of_torch = only && py_is(py_item(function, 0), PY_NAME, "torch");
    Operand object = operand_read(tree, is_of_torch ? only : py_item(function, 0), sample);
    if (object.kind == OPERAND_KWARGS && g_str_equal(function->text, "get"))
        return read_get(tree, call);
    if (object.kind != OPERAND_ARGUMENT || (!is_of_torch && call->items->len > 1))
        return unknown;
    if (g_str_equal(function->text, "numel"))
        return part_of(tree, object, OPERAND_COUNT, "numel");
    if (g_str_equal(function->text, "dim"))
        return part_of(tree, object, OPERAND_COUNT, "rank");
    if (g_str_equal(function->text, "size"))
        return facet_of(OPERAND_SHAPE, object.text);
    return unknown;
}

Operand operand_read(PyTree *tree, const PyNode *node, const char *sample)
{
    Operand constant = read_constant(tree, node);
    if (constant.kind)
        return constant;
    switch (node->kind) {
    case PY_ATTRIBUTE: return read_attribute(tree, node, sample);
    case PY_SUBSCRIPT: return read_item(tree, operand_read(tree, py_item(node, 0), sample), py_item(node, 1));
    case PY_CALL: return read_call(tree, node, sample);
    default: return unknown;
    }
}
