#include "import/pytest/leftovers_overrides.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_statement.h"

static bool is_stub(const ParsedFile *file, const PyNode *method)
{
    const PyNode *body = node_last_item(method);
    for (guint i = 0; i < body->items->len; i++) {
        const PyNode *statement = py_item(body, i);
        if (statement->kind != PY_STRING && !file_is_word(file, statement, "pass") &&
            !file_is_word(file, statement, "...") && !file_is_word(file, statement, "return"))
            return false;
    }
    return true;
}

/* A base from another file is taken to have the test, unless it is just a test case. */
static bool may_inherit(const ParsedFile *file, const PyNode *class, const char *name)
{
    const PyNode *bases = py_item(class, 1);
    for (guint i = 0; i < bases->items->len; i++) {
        const PyNode *base = py_item(bases, i);
        const PyNode *local =
            base->kind == PY_NAME ? block_find_binding(file, file->tree->root, base->text) : NULL;
        if (local && local->kind == PY_CLASS && local->span.end < class->span.start) {
            if (block_find_binding(file, node_last_item(local), name) || may_inherit(file, local, name))
                return true;
        } else if (base->kind != PY_KEYWORD && !g_str_equal(py_callee(base), "object") &&
                   !g_str_has_suffix(py_callee(base), "TestCase")) {
            return true;
        }
    }
    return false;
}

/* The texts of the tokens, with nothing between them. */
static char *squeezed(const ParsedFile *file, Span span)
{
    GString *text = g_string_new(NULL);
    for (const Token *token = file_token_from(file, span.start); token->span.start < span.end; token++)
        g_string_append_len(text, file->text + token->span.start,
                            (gssize)(token->span.end - token->span.start));
    return g_string_free(text, FALSE);
}

/* A regex for the arguments that hand on each parameter but `self`. NULL if one has a default. */
static char *same_arguments(const ParsedFile *file, const PyNode *method)
{
    g_autoptr(GArray) parameters = function_parameters(file, method);
    g_autoptr(GString) regex = g_string_new(NULL);
    for (guint i = 1; i < parameters->len; i++) {
        g_autofree char *parameter = squeezed(file, g_array_index(parameters, Span, i));
        if (strchr(parameter, '='))
            return NULL;
        g_autofree char *name = g_regex_escape_string(parameter, (int)strcspn(parameter, ":"));
        g_string_append_printf(regex, "%s(%s=)?%s", i > 1 ? "," : "", name, name);
    }
    return g_strdup(regex->str);
}

static bool only_calls_super(const ParsedFile *file, const PyNode *class, const PyNode *method)
{
    const PyNode *body = node_last_item(method);
    g_autofree char *arguments = same_arguments(file, method);
    bool has_docstring = py_item(body, 0)->kind == PY_STRING;
    if (body->items->len != (has_docstring ? 2 : 1) || !arguments)
        return false;
    g_autofree char *source = squeezed(file, node_last_item(body)->span);
    g_autofree char *regex = g_strdup_printf("^(return)?(await)?super\\((%s,self)?\\)\\.%s\\(%s,?\\)$",
                                             class->text, method->text, arguments);
    return g_regex_match_simple(regex, source, G_REGEX_RAW, 0);
}

/* Such as an earlier method of that name, which would come back, or `test_b = test_a`. */
static bool is_named_elsewhere(const ParsedFile *file, const PyNode *class, const PyNode *method)
{
    const PyNode *body = node_last_item(class);
    for (guint i = 0; i < body->items->len; i++) {
        const PyNode *other = py_item(body, i);
        bool names_it = other->kind == PY_FUNCTION ? g_str_equal(other->text, method->text)
                                                   : file_has_token(file, other->span, method->text);
        if (other != method && names_it)
            return true;
    }
    return false;
}

static bool has_lost_something(const MarkEditor *editor, const PyNode *method)
{
    size_t origin;
    if (!editor_origin(editor, method->span.start, &origin))
        return false;
    const PyNode *original = file_function_with_heading(editor->original, origin);
    return original->span.end - original->span.start != method->span.end - method->span.start ||
           editor_has_changed(editor, method->span);
}

static bool is_leftover(const MarkEditor *editor, const PyNode *class, const PyNode *method)
{
    const ParsedFile *file = editor->file;
    if (method->kind != PY_FUNCTION || py_item(method, 0)->items->len || !has_lost_something(editor, method))
        return false;
    bool hides_test = is_stub(file, method) && may_inherit(file, class, method->text);
    return (hides_test || only_calls_super(file, class, method)) && !is_named_elsewhere(file, class, method);
}

static bool delete_under(MarkEditor *editor, const PyNode *block, const PyNode *class)
{
    for (guint i = 0; i < block->items->len; i++) {
        const PyNode *statement = py_item(block, i);
        if (statement->kind == PY_CLASS && delete_under(editor, node_last_item(statement), statement))
            return true;
        if (class && is_leftover(editor, class, statement)) {
            statement_delete(editor, statement);
            return true;
        }
    }
    return false;
}

bool leftovers_delete_overrides(MarkEditor *editor)
{
    return delete_under(editor, editor->file->tree->root, NULL);
}
