#include "import/pytest/leftovers_names.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_lines.h"
#include "import/pytest/edit_statement.h"

/* Calls that only ask something, or make a mark or a text. */
#define IDLE_CALL                                                                                            \
    "xfail|marker|^_?((is|has|requires?)_\\w+|skip\\w*|isinstance|issubclass|hasattr|"                       \
    "get|getattr|getenv|len|any|all|type|bool|int|str|repr|tuple|list|set|dtype|"                            \
    "format|join|lower|upper|startswith|endswith|match|search|"                                              \
    "[A-Za-z]*Version|version\\w*|system|machine|architecture|find_spec)$"

static bool lost_a_read(const LeftoverSearch *search, const char *name)
{
    return name_reads_count(search->now, name) < name_reads_count(search->before, name);
}

/* For a name that the statement binds in a function or in the module. */
static bool became_unread(const LeftoverSearch *search, const char *name, const PyNode *statement)
{
    const MarkEditor *editor = search->editor;
    if (!lost_a_read(search, name))
        return false;
    const PyNode *scope = file_scope_at(editor->file, statement->span.start);
    if (!scope)
        return !name_is_read(search->now, name, NULL) && name_is_read(search->before, name, NULL);
    const PyNode *original = editor_original_statement(editor, statement);
    return scope->kind == PY_FUNCTION && original && !name_is_read_after(search->now, name, statement) &&
           name_is_read_after(search->before, name, original);
}

/* An import that is tried may be what sets a flag. */
static bool is_tried(const ParsedFile *file, const PyNode *statement)
{
    const PyNode *owner = file_parent(file, file_parent(file, statement));
    bool is_fallback = py_is(owner, PY_COMPOUND, "except") && !file_scope_at(file, statement->span.start);
    return py_is(owner, PY_COMPOUND, "try") || is_fallback;
}

/* Whether other files may get the name through this import, or it is there for its effect. */
static bool is_import_wanted(const MarkEditor *editor, const PyNode *statement, ImportClause clause)
{
    const ParsedFile *file = editor->file;
    g_autofree char *first_line = span_text(file->text, span_line(file->text, statement->span.start));
    g_autofree char *own_line = span_text(file->text, span_line(file->text, clause.span.start));
    if (g_regex_match_simple("#\\s*noqa(?!:)|F401", first_line, G_REGEX_RAW, 0) || strstr(own_line, "F401"))
        return true;
    g_autofree char *file_name = g_path_get_basename(editor->path);
    bool may_pass_on =
        g_str_equal(file_name, "__init__.py") || (editor->is_shared && !strstr(file_name, "test"));
    return may_pass_on && statement->kind == PY_IMPORT && !file_scope_at(file, statement->span.start);
}

static bool delete_import(const LeftoverSearch *search, const PyNode *statement)
{
    MarkEditor *editor = search->editor;
    g_autoptr(GArray) clauses = statement_import_clauses(editor->file, statement);
    for (guint i = 0; i < clauses->len; i++) {
        ImportClause clause = g_array_index(clauses, ImportClause, i);
        g_autofree char *name = span_text(editor->file->text, clause.name);
        if (!became_unread(search, name, statement) || is_tried(editor->file, statement) ||
            is_import_wanted(editor, statement, clause))
            continue;
        if (!editor_claim(editor, statement))
            return true;
        if (clauses->len == 1)
            statement_delete(editor, statement);
        else
            lines_delete_item(editor, clause.span, ABOVE_STAYS);
        return true;
    }
    return false;
}

static bool is_idle_call(const PyNode *call)
{
    return g_regex_match_simple(IDLE_CALL, py_callee(call), G_REGEX_RAW, 0);
}

static bool may_have_effect(const PyNode *value)
{
    if (value->kind == PY_CALL && !is_idle_call(value))
        return true;
    /* What a mark is given is for the mark alone. */
    if (value->kind == PY_CALL || value->kind == PY_LAMBDA)
        return false;
    for (guint i = 0; i < value->items->len; i++)
        if (may_have_effect(py_item(value, i)))
            return true;
    return false;
}

static bool delete_variable(const LeftoverSearch *search, const PyNode *assignment, const char *name)
{
    MarkEditor *editor = search->editor;
    if (!became_unread(search, name, assignment))
        return false;
    if (!editor_claim(editor, assignment))
        return true;
    const PyNode *value = py_item(assignment, 1);
    /* The call may be a part of the test, or a requirement. */
    if ((value->kind == PY_CALL && !is_idle_call(value)) ||
        file_has_token(editor->file, value->span, "importorskip"))
        editor_delete(editor, (Span){assignment->span.start, value->span.start});
    else
        statement_delete(editor, assignment);
    return true;
}

/* Whether the name is an attribute somewhere outside the span. */
static bool is_reached_as_member(const ParsedFile *file, const char *name, Span except)
{
    for (const Token *token = file_token_from(file, 0); token->kind != TOKEN_END; token++)
        if (file_token_is(file, token, ".") && file_token_is(file, token + 1, name) &&
            !span_holds(except, token->span))
            return true;
    return false;
}

/* The flags that a `try` sets around an import stay together with it. */
static bool is_in_compound(const ParsedFile *file, const PyNode *node)
{
    while (node && node->kind != PY_COMPOUND)
        node = file_parent(file, node);
    return node != NULL;
}

static bool delete_alias(const LeftoverSearch *search, const PyNode *assignment, const char *name)
{
    MarkEditor *editor = search->editor;
    const PyNode *value = py_item(assignment, 1);
    if (editor->is_shared || g_str_has_prefix(name, "pytest") || g_str_has_prefix(name, "__") ||
        may_have_effect(value) || is_in_compound(editor->file, assignment))
        return false;
    if (file_scope_at(editor->file, assignment->span.start)) {
        if (name_reads_count(search->now, name) || value->kind != PY_CALL ||
            is_reached_as_member(editor->file, name, assignment->span))
            return false;
    } else if (!became_unread(search, name, assignment)) {
        return false;
    }
    if (editor_claim(editor, assignment))
        statement_delete(editor, assignment);
    return true;
}

static bool is_fixture(const ParsedFile *file, const PyNode *function)
{
    return file_has_token(file, py_item(function, 0)->span, "fixture");
}

/* Only pytest looks at a function's parameters before it calls it. */
static bool may_have_other_caller(const LeftoverSearch *search, const PyNode *function)
{
    const MarkEditor *editor = search->editor;
    if (is_fixture(editor->file, function))
        return false;
    return !g_str_has_prefix(function->text, "test") || editor->is_shared ||
           name_reads_count(search->now, function->text) ||
           is_reached_as_member(editor->file, function->text, function->span);
}

static bool delete_request(const LeftoverSearch *search, const PyNode *function)
{
    MarkEditor *editor = search->editor;
    if (!lost_a_read(search, "request"))
        return false;
    Span parameter = function_find_parameter(editor->file, function, "request");
    size_t origin;
    if (!parameter.end || name_is_read(search->now, "request", function) ||
        !editor_origin(editor, parameter.start, &origin))
        return false;
    const PyNode *original = file_function_with_heading(editor->original, origin);
    bool is_only_keyword =
        file_token_is(editor->file, file_token_before(editor->file, parameter.start) - 1, "*");
    if (!name_is_read(search->before, "request", original) || is_only_keyword ||
        may_have_other_caller(search, function))
        return false;
    if (editor_claim(editor, node_last_item(function)))
        lines_delete_item(editor, parameter, ABOVE_STAYS);
    return true;
}

bool leftovers_delete_names(const LeftoverSearch *search, const PyNode *statement)
{
    const ParsedFile *file = search->editor->file;
    if (statement->kind == PY_FUNCTION)
        return delete_request(search, statement);
    if (statement_is_import(file, statement))
        return delete_import(search, statement);
    const char *name = statement_assigned_name(statement);
    if (!name || !lost_a_read(search, name))
        return false;
    const PyNode *scope = file_scope_at(file, statement->span.start);
    if (scope && scope->kind == PY_FUNCTION)
        return delete_variable(search, statement, name);
    return delete_alias(search, statement, name);
}
