#include "import/pytest/edit_demote.h"

#include "base/text.h"
#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_lines.h"
#include "import/pytest/leftovers_reads.h"

static const PyNode *callee_of(const PyNode *node)
{
    return node->kind == PY_CALL ? py_item(node, 0) : node;
}

const char *mark_pytest_name(const PyNode *mark)
{
    const PyNode *callee = callee_of(mark);
    bool is_mark = callee->kind == PY_ATTRIBUTE && g_str_equal(py_callee(py_item(callee, 0)), "mark");
    return is_mark ? callee->text : NULL;
}

static void add_strict(MarkEditor *editor, const PyNode *call)
{
    const ParsedFile *file = editor->file;
    if (call->items->len == 1) {
        editor_insert(editor, call->mark, "strict=True");
        return;
    }
    Span last = node_last_item(call)->span;
    const Token *after = file_token_from(file, last.end);
    bool has_comma = file_token_is(file, after, ",");
    if (!span_starts_line(file->text, last.start) || !span_starts_line(file->text, call->mark)) {
        editor_insert(editor, last.end, ", strict=True");
        return;
    }
    g_autofree char *indent = span_indent(file->text, last.start);
    g_autofree char *line = g_strconcat(indent, "strict=True,\n", NULL);
    if (!has_comma)
        editor_insert(editor, last.end, ",");
    editor_insert(editor, span_line(file->text, call->mark).start, line);
}

/* The first argument of `skip` is its reason, and that of `xfail` a condition. */
static void name_reason(MarkEditor *editor, const PyNode *call)
{
    const PyNode *reason = py_argument(call, NULL, 0);
    if (reason)
        editor_insert(editor, reason->span.start, "reason=");
}

static bool has_starred_argument(const PyNode *call)
{
    for (guint i = 1; call->kind == PY_CALL && i < call->items->len; i++)
        if (py_is(py_item(call, i), PY_UNARY, "*") || py_is(py_item(call, i), PY_UNARY, "**"))
            return true;
    return false;
}

static bool demote_pytest_mark(MarkEditor *editor, const PyNode *mark, GError **error)
{
    const char *name = mark_pytest_name(mark);
    if (!name)
        return fail(error, "it is an alias or the project's own decorator, which other tests may use");
    if (has_starred_argument(mark))
        return fail(error, "its arguments are not written out");
    const PyNode *callee = callee_of(mark);
    const Token *word = file_token_from(editor->file, callee->mark) + 1;
    editor_replace(editor, word->span, mark->kind == PY_CALL ? "xfail" : "xfail(strict=True)");
    if (mark->kind != PY_CALL)
        return true;
    if (g_str_equal(name, "skip"))
        name_reason(editor, mark);
    add_strict(editor, mark);
    return true;
}

/* The mark may be in a variable that the statement before gives it, if nothing else reads that. */
static const PyNode *applied_mark(const ParsedFile *file, const PyNode *statement)
{
    const PyNode *given = py_argument(statement, "marker", 0);
    const PyNode *previous = file_sibling(file, statement, -1);
    if (!given || given->kind != PY_NAME || !previous ||
        g_strcmp0(statement_assigned_name(previous), given->text) != 0)
        return given;
    g_autoptr(NameReads) reads = name_reads_new(file);
    return name_is_read_after(reads, given->text, statement) ? given : py_item(previous, 1);
}

static bool is_in_derived_class(const ParsedFile *file, const PyNode *definition)
{
    const PyNode *class =
        definition->kind == PY_CLASS ? definition : file_scope_at(file, definition->span.start);
    return class && class->kind == PY_CLASS && py_item(class, 1)->items->len;
}

/* expectedFailure takes no reason, so that becomes a comment. */
static bool demote_unittest_skip(MarkEditor *editor, const PyNode *mark, GError **error)
{
    const ParsedFile *file = editor->file;
    const PyNode *decorators = file_parent(file, mark);
    const PyNode *definition = file_parent(file, decorators);
    if (!node_is_definition(definition) || !is_in_derived_class(file, definition) ||
        !strstr(file->text, "TestCase"))
        return fail(error, "unittest.expectedFailure works only in a TestCase");
    const PyNode *reason = py_argument(mark, "reason", 0);
    g_autofree char *words = NULL;
    if (reason && reason->kind == PY_STRING && file_is_one_line(file, reason->span) &&
        g_str_is_ascii(reason->text))
        words = text_on_one_line(reason->text);
    else if (reason)
        words = g_strdelimit(span_text(file->text, reason->span), "\r\n\f", ' ');
    g_autofree char *line =
        g_strconcat("unittest.expectedFailure", text_is_empty(words) ? "" : "  # ", words, NULL);
    editor_replace(editor, mark->span, line);
    return true;
}

static bool can_take_request(const MarkEditor *editor, const PyNode *function)
{
    const ParsedFile *file = editor->file;
    g_autoptr(GArray) parameters = function_parameters(file, function);
    for (guint i = 0; i < parameters->len; i++) {
        g_autofree char *parameter = span_text(file->text, g_array_index(parameters, Span, i));
        if (strpbrk(parameter, "=*/"))
            return false;
    }
    /* A TestCase gets no fixtures, and another caller would not give it. */
    return g_str_has_prefix(function->text, "test") && !is_in_derived_class(file, function) &&
           !editor->is_shared && !file_has_token(file, function->span, "request");
}

static void add_request(MarkEditor *editor, const PyNode *function)
{
    g_autoptr(GArray) parameters = function_parameters(editor->file, function);
    if (parameters->len)
        editor_insert(editor, g_array_index(parameters, Span, parameters->len - 1).end, ", request");
    else
        editor_insert(editor, py_item(function, 1)->span.start + 1, "request");
}

/* pytest.xfail() would end the test as the skip does, so it takes a mark to run it. */
static bool demote_call(MarkEditor *editor, const PyNode *call, GError **error)
{
    const ParsedFile *file = editor->file;
    const PyNode *function = file_scope_at(file, call->span.start);
    if (!py_is_named(callee_of(call), "pytest.skip") || !function || function->kind != PY_FUNCTION)
        return fail(error, "only pytest.skip() in a function has a form that expects a failure");
    if (call->items->len > 2 || has_starred_argument(call) || node_keyword(call, "msg"))
        return fail(error, "it has other arguments than a reason");
    for (const PyNode *outer = call; outer != function; outer = file_parent(file, outer))
        if (py_is(outer, PY_COMPOUND, "except"))
            return fail(error, "it handles an exception, which would be lost if the test went on");
    if (!function_find_parameter(file, function, "request").end) {
        if (!can_take_request(editor, function))
            return fail(error, "its function has no `request` to apply a mark with");
        add_request(editor, function);
    }
    editor_replace(editor, py_item(call, 0)->span, "request.applymarker(pytest.mark.xfail");
    name_reason(editor, call);
    add_strict(editor, call);
    editor_insert(editor, call->span.end, ")");
    return true;
}

bool mark_demote(MarkEditor *editor, const PyNode *mark, MarkForm form, GError **error)
{
    if (form == MARK_CALLED)
        return demote_call(editor, mark, error);
    if (form == MARK_APPLIED)
        mark = applied_mark(editor->file, mark);
    if (py_is_named(callee_of(mark), "unittest.skip"))
        return demote_unittest_skip(editor, mark, error);
    if (g_str_equal(py_callee(mark), "skipIf") || g_str_equal(py_callee(mark), "skipUnless"))
        return fail(error, "unittest has no expected failure with a condition");
    return demote_pytest_mark(editor, mark, error);
}
