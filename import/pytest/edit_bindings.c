#include "import/pytest/edit_bindings.h"

/* Of Span: what stands between the commas, from `first` up to the offset `end`. */
static GArray *split_at_commas(const ParsedFile *file, const Token *first, size_t end)
{
    GArray *parts = g_array_new(FALSE, FALSE, sizeof(Span));
    const Token *tokens = (const Token *)file->tokens->data;
    const Token *token = first;
    while (token->span.start < end) {
        Span part = token->span;
        for (; token->span.start < end && !file_token_is(file, token, ","); token++) {
            if (token->partner)
                token = tokens + token->partner;
            part.end = token->span.end;
        }
        g_array_append_val(parts, part);
        if (token->span.start < end)
            token++;
    }
    return parts;
}

GArray *function_parameters(const ParsedFile *file, const PyNode *function)
{
    const Token *open = file_token_from(file, py_item(function, 1)->span.start);
    return split_at_commas(file, open + 1, g_array_index(file->tokens, Token, open->partner).span.start);
}

Span function_find_parameter(const ParsedFile *file, const PyNode *function, const char *name)
{
    g_autoptr(GArray) parameters = function_parameters(file, function);
    for (guint i = 0; i < parameters->len; i++) {
        Span parameter = g_array_index(parameters, Span, i);
        if (file_token_is(file, file_token_from(file, parameter.start), name))
            return parameter;
    }
    return (Span){0};
}

bool statement_is_import(const ParsedFile *file, const PyNode *statement)
{
    return statement->kind == PY_IMPORT ||
           (statement->kind == PY_OTHER &&
            file_token_is(file, file_token_from(file, statement->span.start), "import"));
}

GArray *statement_import_clauses(const ParsedFile *file, const PyNode *statement)
{
    const Token *first = file_token_from(file, statement->span.start);
    while (first->kind < TOKEN_NEWLINE && !file_token_is(file, first, "import"))
        first++;
    bool is_in_brackets = file_token_is(file, first + 1, "(");
    g_autoptr(GArray) parts =
        split_at_commas(file, first + 1 + is_in_brackets, statement->span.end - is_in_brackets);
    GArray *clauses = g_array_new(FALSE, FALSE, sizeof(ImportClause));
    for (guint i = 0; i < parts->len; i++) {
        ImportClause clause = {.span = g_array_index(parts, Span, i)};
        if (file_has_token(file, clause.span, "as"))
            clause.name = file_token_before(file, clause.span.end)->span;
        else
            clause.name = file_token_from(file, clause.span.start)->span;
        g_array_append_val(clauses, clause);
    }
    return clauses;
}

const char *statement_assigned_name(const PyNode *statement)
{
    if (!py_is(statement, PY_ASSIGN, "=") || py_item(statement, 0)->kind != PY_NAME)
        return NULL;
    return py_item(statement, 0)->text;
}

bool statement_binds(const ParsedFile *file, const PyNode *statement, const char *name)
{
    if (node_is_definition(statement))
        return g_str_equal(statement->text, name);
    if (!statement_is_import(file, statement))
        return g_strcmp0(statement_assigned_name(statement), name) == 0;
    g_autoptr(GArray) clauses = statement_import_clauses(file, statement);
    for (guint i = 0; i < clauses->len; i++)
        if (file_has_token(file, g_array_index(clauses, ImportClause, i).name, name))
            return true;
    return false;
}

const PyNode *block_find_binding(const ParsedFile *file, const PyNode *block, const char *name)
{
    for (guint i = block->items->len; i-- > 0;)
        if (statement_binds(file, py_item(block, i), name))
            return py_item(block, i);
    return NULL;
}

static bool binds_under(const ParsedFile *file, const PyNode *node, const char *name)
{
    if (node->kind != PY_BLOCK && node->kind != PY_IF && node->kind != PY_COMPOUND)
        return statement_binds(file, node, name);
    for (guint i = 0; i < node->items->len; i++)
        if (binds_under(file, py_item(node, i), name))
            return true;
    return false;
}

bool function_binds(const ParsedFile *file, const PyNode *function, const char *name)
{
    if (function_find_parameter(file, function, name).end)
        return true;
    return binds_under(file, node_last_item(function), name) &&
           !file_has_token(file, function->span, "global") &&
           !file_has_token(file, function->span, "nonlocal");
}
