#include "import/pytest/edit_parameters.h"

#include "import/pytest/edit_lines.h"

bool parametrize_is_call(const PyNode *node)
{
    return node->kind == PY_CALL && g_str_equal(py_callee(node), "parametrize");
}

SetShape parametrize_shape(const PyNode *call)
{
    const PyNode *names = py_argument(call, "argnames", 0);
    if (names && py_is_display(names))
        return SETS_ARE_TUPLES;
    if (!names || names->kind != PY_STRING)
        return SETS_UNKNOWN;
    if (!strchr(names->text, ','))
        return SETS_ARE_VALUES;
    /* Versions of pytest differ on a single name with a comma after it. */
    return g_regex_match_simple(",\\s*[^,\\s]", names->text, G_REGEX_RAW, 0) ? SETS_ARE_TUPLES : SETS_UNKNOWN;
}

char *parametrize_first_name(const PyNode *call)
{
    const PyNode *names = py_argument(call, "argnames", 0);
    if (names && py_is_display(names) && names->items->len)
        names = py_item(names, 0);
    if (!names || names->kind != PY_STRING)
        return NULL;
    return g_strstrip(g_strndup(names->text, strcspn(names->text, ",")));
}

/* Whether some `parametrize` under the node might take a set of one value as a tuple. */
static bool may_want_tuple_of_one(const PyNode *node)
{
    if (parametrize_is_call(node)) {
        const PyNode *names = py_argument(node, "argnames", 0);
        if (parametrize_shape(node) == SETS_UNKNOWN || (py_is_display(names) && names->items->len == 1))
            return true;
    }
    for (guint i = 0; i < node->items->len; i++)
        if (may_want_tuple_of_one(py_item(node, i)))
            return true;
    return false;
}

static bool has_tuple_of_one(const PyNode *list)
{
    for (guint i = 0; i < list->items->len; i++)
        if (py_is_display(py_item(list, i)) && py_item(list, i)->items->len == 1)
            return true;
    return false;
}

/* For a `pytest.param` with one value. Its list may be in a variable, and used anywhere. */
static SetShape shape_around(const ParsedFile *file, const PyNode *set)
{
    for (const PyNode *outer = file_parent(file, set); outer; outer = file_parent(file, outer)) {
        if (parametrize_is_call(outer))
            return parametrize_shape(outer);
        if (py_is(outer, PY_KEYWORD, "params"))
            return SETS_ARE_VALUES;
    }
    if (has_tuple_of_one(file_parent(file, set)) || may_want_tuple_of_one(file->tree->root))
        return SETS_UNKNOWN;
    return SETS_ARE_VALUES;
}

/* Whether the call has nothing but values before the keyword, and nothing after it. */
static bool has_only_values(const PyNode *call, const PyNode *keyword)
{
    for (guint i = 1; i + 1 < call->items->len; i++) {
        const PyNode *argument = py_item(call, i);
        if (argument->kind == PY_KEYWORD || py_is(argument, PY_UNARY, "**"))
            return false;
    }
    bool has_unknown_count = call->items->len == 3 && py_is(py_item(call, 1), PY_UNARY, "*");
    return call->items->len > 2 && node_last_item(call) == keyword && !has_unknown_count;
}

/* The values as a tuple on one line, or NULL if one of them takes several. */
static char *tuple_of_values(const ParsedFile *file, const PyNode *call)
{
    g_autoptr(GString) tuple = g_string_new("(");
    guint count = call->items->len - 2;
    for (guint i = 1; i <= count; i++) {
        Span value = py_item(call, i)->span;
        if (!file_is_one_line(file, value))
            return NULL;
        g_string_append_len(tuple, file->text + value.start, (gssize)(value.end - value.start));
        if (i < count)
            g_string_append(tuple, ", ");
    }
    return g_strconcat(tuple->str, count == 1 ? ",)" : ")", NULL);
}

/* Whether a comment in the call is about something else than its marks. */
static bool has_other_comment(const ParsedFile *file, const PyNode *call, const PyNode *keyword)
{
    size_t end = keyword->span.start;
    if (span_starts_line(file->text, end))
        end = lines_comment_above(file, keyword->span, ABOVE_GOES).start;
    if (call->items->len > 3)
        return file_has_comment(file, (Span){call->span.start, end});
    Span value = py_item(call, 1)->span;
    return file_has_comment(file, (Span){call->span.start, value.start}) ||
           file_has_comment(file, (Span){value.end, end});
}

/* Leaves the call's parentheses and lines as they are. */
static void unwrap_in_place(MarkEditor *editor, const PyNode *call, const PyNode *keyword, SetShape shape)
{
    const ParsedFile *file = editor->file;
    const Token *comma = file_token_before(file, keyword->span.start);
    bool has_one_value = call->items->len == 3;
    editor_delete(editor, py_item(call, 0)->span);
    lines_delete_item(editor, keyword->span, ABOVE_GOES);
    if (!has_one_value)
        return;
    const Token *last_comma = file_token_from(file, keyword->span.end);
    editor_replace(editor, comma->span, shape == SETS_ARE_TUPLES ? "," : "");
    if (file_token_is(file, last_comma, ","))
        editor_delete(editor, last_comma->span);
}

/* `pytest.param(x, marks=…) if condition else x` is just `x`. */
static Span span_to_replace(const ParsedFile *file, const PyNode *call, const char *with)
{
    const PyNode *parent = file_parent(file, call);
    if (parent->kind != PY_CONDITIONAL)
        return call->span;
    const PyNode *other = py_item(parent, py_item(parent, 0) == call ? 2 : 0);
    return file_is_word(file, other, with) ? parent->span : call->span;
}

static bool may_stand_alone(const ParsedFile *file, const PyNode *call)
{
    const PyNode *value = py_item(call, 1);
    if (py_is_display(file_parent(file, call)))
        return true;
    bool binds_weakly = value->kind == PY_CONDITIONAL || value->kind == PY_LAMBDA;
    return !binds_weakly && file_is_one_line(file, value->span);
}

static char *unwrapped_source(const ParsedFile *file, const PyNode *call, SetShape shape)
{
    if (shape == SETS_ARE_VALUES) {
        g_autofree char *indent = span_indent(file->text, call->span.start);
        return may_stand_alone(file, call) ? lines_moved_source(file, py_item(call, 1)->span, indent) : NULL;
    }
    g_autofree char *tuple = tuple_of_values(file, call);
    bool fits = tuple && (file_is_one_line(file, call->span) || lines_have_room(file, call->span, tuple));
    return fits ? g_steal_pointer(&tuple) : NULL;
}

/* The comments around a set stay with its values, unless they speak of the mark. */
static void delete_remarks(MarkEditor *editor, const PyNode *call, const PyNode *keyword)
{
    const ParsedFile *file = editor->file;
    if (!py_is_display(file_parent(file, call)))
        return;
    Span code = {call->span.start, keyword->span.end};
    editor_delete(editor, lines_comment_above(file, code, ABOVE_GOES_IF_ABOUT_MARK));
    editor_delete(editor, lines_remark_beside(file, call->span));
}

void parameters_delete_marks(MarkEditor *editor, const PyNode *keyword)
{
    const ParsedFile *file = editor->file;
    const PyNode *call = file_parent(file, keyword);
    SetShape shape = call->items->len == 3 ? shape_around(file, call) : SETS_ARE_TUPLES;
    bool is_plain = g_str_equal(py_callee(call), "param") && !file_is_in_parentheses(file, call);
    delete_remarks(editor, call, keyword);
    if (!is_plain || !has_only_values(call, keyword) || shape == SETS_UNKNOWN) {
        lines_delete_item(editor, keyword->span, ABOVE_GOES);
        return;
    }
    g_autofree char *source = unwrapped_source(file, call, shape);
    if (source && !has_other_comment(file, call, keyword))
        editor_replace(editor, span_to_replace(file, call, source), source);
    else
        unwrap_in_place(editor, call, keyword, shape);
}
