#include "import/pytest/edit_remove.h"

#include "import/pytest/edit_lines.h"
#include "import/pytest/edit_parameters.h"
#include "import/pytest/edit_statement.h"

static bool is_no_mark(const PyNode *node)
{
    bool is_identity = node->kind == PY_LAMBDA && node->items->len == 2 &&
                       py_is(py_item(node, 1), PY_NAME, py_item(node, 0)->text);
    return is_identity || (py_is_display(node) && !node->items->len) || py_is(node, PY_NAME, "None");
}

static bool takes_list(const ParsedFile *file, const PyNode *value)
{
    const PyNode *parent = file_parent(file, value);
    if (parent->kind == PY_CONDITIONAL)
        return takes_list(file, parent);
    return parent->kind == PY_KEYWORD || parent->kind == PY_ASSIGN || py_is(parent, PY_BINARY, "+") ||
           py_is(parent, PY_UNARY, "*");
}

static bool remove_arm(MarkEditor *editor, const PyNode *choice, const PyNode *arm, GError **error)
{
    const PyNode *other = py_item(choice, py_item(choice, 0) == arm ? 2 : 0);
    if (is_no_mark(other))
        return mark_remove(editor, choice, error);
    if (!takes_list(editor->file, choice))
        return fail(error, "it is one of two marks to choose from, where there must be a mark");
    editor_replace(editor, arm->span, "[]");
    return true;
}

static bool remove_item(MarkEditor *editor, const PyNode *list, const PyNode *item, GError **error)
{
    const ParsedFile *file = editor->file;
    if (list->items->len == 1)
        return mark_remove(editor, list, error);
    lines_delete_item(editor, item->span, ABOVE_GOES);
    bool has_last_comma = file_token_is(file, file_token_from(file, node_last_item(list)->span.end), ",");
    if (list->kind == PY_TUPLE && list->items->len == 2 && !has_last_comma)
        editor_insert(editor, py_item(list, py_item(list, 0) == item ? 1 : 0)->span.end, ",");
    return true;
}

static void remove_operand(MarkEditor *editor, const PyNode *sum, const PyNode *operand)
{
    Span left = py_item(sum, 0)->span;
    Span right = py_item(sum, 1)->span;
    if (operand == py_item(sum, 0))
        editor_delete(editor, (Span){left.start, right.start});
    else
        editor_delete(editor, (Span){left.end, right.end});
}

/* Whether a later statement of the module or the class adds to the list, or copies it. */
static bool is_list_used_later(const ParsedFile *file, const PyNode *assignment)
{
    const PyNode *scope = file_scope_at(file, assignment->span.start);
    const char *name = py_item(assignment, 0)->text;
    for (const Token *token = file_token_from(file, assignment->span.end); token->kind != TOKEN_END; token++)
        if (file_token_is(file, token, name) && !file_token_is(file, token + 1, "=") &&
            file_scope_at(file, token->span.start) == scope)
            return true;
    return false;
}

static void remove_assignment(MarkEditor *editor, const PyNode *assignment)
{
    if (g_str_equal(assignment->text, "=") && is_list_used_later(editor->file, assignment))
        editor_replace(editor, py_item(assignment, 1)->span, "[]");
    else
        statement_delete(editor, assignment);
}

bool mark_remove(MarkEditor *editor, const PyNode *mark, GError **error)
{
    const ParsedFile *file = editor->file;
    const PyNode *parent = file_parent(file, mark);
    if (parent->kind == PY_BLOCK)
        statement_delete(editor, mark);
    else if (parent->kind == PY_LIST && node_is_definition(file_parent(file, parent)))
        lines_delete_decorator(editor, mark);
    else if (py_is(parent, PY_KEYWORD, "marks"))
        parameters_delete_marks(editor, parent);
    else if (parent->kind == PY_ASSIGN)
        remove_assignment(editor, parent);
    else if (py_is(parent, PY_BINARY, "+"))
        remove_operand(editor, parent, mark);
    else if (parent->kind == PY_CONDITIONAL)
        return remove_arm(editor, parent, mark, error);
    else if (py_is_display(parent))
        return remove_item(editor, parent, mark, error);
    else if (py_is(parent, PY_UNARY, "*") || (parent->kind == PY_CALL && parent->items->len == 2))
        return mark_remove(editor, parent, error);
    else
        return fail(error, "it is part of an expression that cannot do without it");
    return true;
}

static const PyNode *handler_around(const ParsedFile *file, const PyNode *statement)
{
    const PyNode *outer = statement;
    while (outer && !node_is_definition(outer) && !py_is(outer, PY_COMPOUND, "except"))
        outer = file_parent(file, outer);
    return node_is_definition(outer) ? NULL : outer;
}

bool mark_remove_call(MarkEditor *editor, const PyNode *statement, GError **error)
{
    const ParsedFile *file = editor->file;
    const PyNode *handler = handler_around(file, statement);
    /* A handler that just went on would let the test pass with the very exception that it was skipped for. */
    if (handler && !file_is_word(file, node_last_item(node_last_item(handler)), "raise")) {
        lines_replace_statement(editor, statement, "raise");
        return true;
    }
    return mark_remove(editor, statement, error);
}
