#include "import/pytest/edit_condition.h"

#include "import/pytest/edit_lines.h"

static const char *opposite_of(const PyNode *condition)
{
    /* `<` and `>=` are no opposites for NaN or for sets. */
    static const char *const pairs[][2] = {{"==", "!="}, {"in", "not in"}, {"is", "is not"}};
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (py_is(condition, PY_BINARY, pairs[i][0]))
            return pairs[i][1];
        if (py_is(condition, PY_BINARY, pairs[i][1]))
            return pairs[i][0];
    }
    return NULL;
}

static char *in_parentheses(const ParsedFile *file, const PyNode *node)
{
    g_autofree char *source = span_text(file->text, node->span);
    if (file_is_in_parentheses(file, node))
        return g_steal_pointer(&source);
    return g_strdup_printf("(%s)", source);
}

static bool is_primary(const PyNode *node)
{
    return node->kind == PY_NAME || node->kind == PY_ATTRIBUTE || node->kind == PY_CALL ||
           node->kind == PY_SUBSCRIPT;
}

char *branch_negated(const ParsedFile *file, const PyNode *condition)
{
    if (py_is(condition, PY_UNARY, "not") && file_is_one_line(file, condition->span))
        return span_text(file->text, py_item(condition, 0)->span);
    const char *opposite = opposite_of(condition);
    if (opposite) {
        size_t operator_end = file_token_before(file, py_item(condition, 1)->span.start)->span.end;
        g_autofree char *left = span_text(file->text, (Span){condition->span.start, condition->mark});
        g_autofree char *right = span_text(file->text, (Span){operator_end, condition->span.end});
        bool needs_spaces = g_ascii_isalpha(*opposite) && !g_ascii_isspace(*right);
        return g_strconcat(left, opposite, needs_spaces ? " " : "", right, NULL);
    }
    g_autofree char *operand =
        is_primary(condition) ? span_text(file->text, condition->span) : in_parentheses(file, condition);
    return g_strconcat("not ", operand, NULL);
}

static char *operand_of_and(const ParsedFile *file, const PyNode *node)
{
    bool binds_weaker = py_is(node, PY_BINARY, "or") || node->kind == PY_CONDITIONAL ||
                        node->kind == PY_LAMBDA || node->kind == PY_OTHER;
    return binds_weaker ? in_parentheses(file, node) : span_text(file->text, node->span);
}

static void add_operands_of_and(const ParsedFile *file, const PyNode *node, GPtrArray *operands)
{
    /* The `and` that the parser makes of `a < b < c` has no text of its own. */
    if (!py_is(node, PY_BINARY, "and") || !g_str_has_prefix(file->text + node->mark, "and")) {
        g_ptr_array_add(operands, operand_of_and(file, node));
        return;
    }
    add_operands_of_and(file, py_item(node, 0), operands);
    add_operands_of_and(file, py_item(node, 1), operands);
}

char *branch_unless(const ParsedFile *file, const PyNode *first, const PyNode *second)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    if (py_is(first, PY_UNARY, "not"))
        add_operands_of_and(file, py_item(first, 0), operands);
    else
        g_ptr_array_add(operands, branch_negated(file, first));
    add_operands_of_and(file, second, operands);
    g_autofree char *outer = span_indent(file->text, first->span.start);
    g_autofree char *inner = lines_deeper_indent(file, first->span.start);
    g_autofree char *separator = g_strconcat("\n", inner, "and ", NULL);
    for (guint i = 0; i < operands->len; i++)
        if (strpbrk(operands->pdata[i], "\r\n") ||
            strlen(separator) + strlen(operands->pdata[i]) > EDITOR_LINE_WIDTH)
            return NULL;
    g_ptr_array_add(operands, NULL);
    g_autofree char *one_line = g_strjoinv(" and ", (char **)operands->pdata);
    Span rest_of_line = {first->span.start, span_line(file->text, first->span.start).end - strlen(":")};
    if (lines_have_room(file, rest_of_line, one_line))
        return g_steal_pointer(&one_line);
    g_autofree char *lines = g_strjoinv(separator, (char **)operands->pdata);
    return g_strdup_printf("(\n%s%s\n%s)", inner, lines, outer);
}

/* The strings that a condition compares something with, or NULL. Numbers have many spellings. */
static GPtrArray *compared_strings(const PyNode *condition)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    if (py_is(condition, PY_BINARY, "=="))
        g_ptr_array_add(values, py_item(condition, 1));
    else if (py_is(condition, PY_BINARY, "in") && py_is_display(py_item(condition, 1)))
        g_ptr_array_extend(values, py_item(condition, 1)->items, NULL, NULL);
    else
        return NULL;
    for (guint i = 0; i < values->len; i++)
        if (((PyNode *)values->pdata[i])->kind != PY_STRING)
            return NULL;
    return g_steal_pointer(&values);
}

static gboolean is_same_string(const void *a, const void *b)
{
    return g_str_equal(((const PyNode *)a)->text, ((const PyNode *)b)->text);
}

bool branches_exclude(const ParsedFile *file, const PyNode *first, const PyNode *second)
{
    if (py_is(first, PY_BINARY, "and"))
        return branches_exclude(file, py_item(first, 0), second) ||
               branches_exclude(file, py_item(first, 1), second);
    if (py_is(second, PY_BINARY, "and"))
        return branches_exclude(file, second, first);
    g_autoptr(GPtrArray) first_values = compared_strings(first);
    g_autoptr(GPtrArray) second_values = compared_strings(second);
    if (!first_values || !second_values)
        return false;
    g_autofree char *subject = py_dotted_name(py_item(first, 0));
    if (!subject || !py_is_named(py_item(second, 0), subject))
        return false;
    for (guint i = 0; i < first_values->len; i++)
        if (g_ptr_array_find_with_equal_func(second_values, first_values->pdata[i], is_same_string, NULL))
            return false;
    return true;
}
