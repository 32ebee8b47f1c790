#include "import/pytest/narrow_sets.h"

#include "import/pytest/edit_bindings.h"
#include "import/pytest/edit_lines.h"
#include "import/pytest/edit_parameters.h"

typedef struct {
    const ParsedFile *file;
    const PyNode *mark;
    SetShape shape;
    const char *step; /* of an indent */
} SetWriter;

static bool is_param(const PyNode *set)
{
    return set->kind == PY_CALL && g_str_equal(py_callee(set), "param");
}

/* Such as a variable of this file that holds a `pytest.param`, which must not be put in another. */
static bool may_hide_param(const ParsedFile *file, const PyNode *set)
{
    const PyNode *name = set->kind == PY_CALL ? py_item(set, 0) : set;
    const PyNode *binding =
        name->kind == PY_NAME ? block_find_binding(file, file->tree->root, name->text) : NULL;
    return file_has_token(file, set->span, "param") ||
           (binding && file_has_token(file, binding->span, "param"));
}

static bool check_set(const SetWriter *writer, const PyNode *set, GError **error)
{
    const ParsedFile *file = writer->file;
    if (file_has_comment(file, set->span))
        return fail(error, "the parameter set on line %u has a comment in it", set->line);
    if (is_param(set)) {
        const PyNode *marks = py_argument(set, "marks", -1);
        if (marks && !py_is_display(marks) && marks->kind != PY_CALL && marks->kind != PY_ATTRIBUTE)
            return fail(error, "the marks of the parameter set on line %u are not written out", set->line);
        return true;
    }
    bool has_values = writer->shape == SETS_ARE_VALUES || set->kind == PY_TUPLE || set->kind == PY_LIST;
    if (writer->shape == SETS_UNKNOWN || !has_values || may_hide_param(file, set))
        return fail(error, "the values of the parameter set on line %u are not written out", set->line);
    return true;
}

static void add_sources(const SetWriter *writer, const PyNode *node, const char *indent, GPtrArray *sources)
{
    for (guint i = node->kind == PY_CALL ? 1 : 0; i < node->items->len; i++)
        if (!py_is(py_item(node, i), PY_KEYWORD, "marks"))
            g_ptr_array_add(sources, lines_moved_source(writer->file, py_item(node, i)->span, indent));
}

/* On one line if that has room for `used` more columns; else each on its own. */
static char *bracketed(const SetWriter *writer, const char *open, GPtrArray *items, const char *indent,
                       size_t used)
{
    const char *close = g_str_has_suffix(open, "[") ? "]" : ")";
    g_ptr_array_add(items, NULL);
    g_autofree char *joined = g_strjoinv(", ", (char **)items->pdata);
    if (!strpbrk(joined, "\r\n") && used + strlen(open) + strlen(joined) + strlen("),") <= EDITOR_LINE_WIDTH)
        return g_strconcat(open, joined, close, NULL);
    g_autofree char *separator = g_strconcat(",\n", indent, writer->step, NULL);
    g_autofree char *lines = g_strjoinv(separator, (char **)items->pdata);
    return g_strconcat(open, separator + 1, lines, ",\n", indent, close, NULL);
}

/* `others` are the marks that the set has, or NULL. */
static char *marks_keyword(const SetWriter *writer, const PyNode *others, const char *indent)
{
    if (!others) {
        g_autofree char *source = lines_moved_source(writer->file, writer->mark->span, indent);
        return g_strconcat("marks=", source, NULL);
    }
    g_autofree char *inner = g_strconcat(indent, writer->step, NULL);
    g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func(g_free);
    if (py_is_display(others))
        add_sources(writer, others, inner, marks);
    else
        g_ptr_array_add(marks, lines_moved_source(writer->file, others->span, inner));
    g_ptr_array_add(marks, lines_moved_source(writer->file, writer->mark->span, inner));
    return bracketed(writer, "marks=[", marks, indent, strlen(indent));
}

static char *marked_set(const SetWriter *writer, const PyNode *set, const char *indent)
{
    g_autofree char *inner = g_strconcat(indent, writer->step, NULL);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    if (is_param(set) || writer->shape == SETS_ARE_TUPLES)
        add_sources(writer, set, inner, arguments);
    else
        g_ptr_array_add(arguments, lines_moved_source(writer->file, set->span, inner));
    g_ptr_array_add(arguments,
                    marks_keyword(writer, is_param(set) ? py_argument(set, "marks", -1) : NULL, inner));
    g_autofree char *callee = is_param(set) ? py_dotted_name(py_item(set, 0)) : NULL;
    g_autofree char *open = g_strconcat(callee ? callee : "pytest.param", "(", NULL);
    return bracketed(writer, open, arguments, indent, strlen(indent));
}

/* For a list that was on one line. */
static char *marked_list(const SetWriter *writer, const PyNode *list, const GPtrArray *sets,
                         const char *indent, size_t used)
{
    g_autofree char *inner = g_strconcat(indent, writer->step, NULL);
    g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < list->items->len; i++) {
        const PyNode *set = py_item(list, i);
        if (g_ptr_array_find((GPtrArray *)sets, set, NULL))
            g_ptr_array_add(items, marked_set(writer, set, inner));
        else
            g_ptr_array_add(items, span_text(writer->file->text, set->span));
    }
    return bracketed(writer, list->kind == PY_LIST ? "[" : "(", items, indent, used);
}

/* Lays the call out as black would, if it no longer fits its line. */
static void rewrite_call(const SetWriter *writer, MarkEditor *editor, const PyNode *call,
                         const GPtrArray *sets)
{
    const char *text = writer->file->text;
    g_autofree char *indent = span_indent(text, call->span.start);
    g_autofree char *inner = g_strconcat(indent, writer->step, NULL);
    const PyNode *list = py_argument(call, "argvalues", 1);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 1; i < call->items->len; i++) {
        Span argument = py_item(call, i)->span;
        if (!span_holds(argument, list->span)) {
            g_ptr_array_add(arguments, span_text(text, argument));
            continue;
        }
        g_autofree char *keyword = span_text(text, (Span){argument.start, list->span.start});
        g_autofree char *marked = marked_list(writer, list, sets, inner, strlen(inner) + strlen(keyword));
        g_ptr_array_add(arguments, g_strconcat(keyword, marked, NULL));
    }
    Span brackets = {py_item(call, 0)->span.end, call->span.end};
    size_t used = brackets.start - span_line(text, brackets.start).start;
    g_autofree char *source = bracketed(writer, "(", arguments, indent, used);
    editor_replace(editor, brackets, source);
}

bool sets_add_mark(MarkEditor *editor, const PyNode *call, const GPtrArray *sets, const PyNode *mark,
                   GError **error)
{
    const ParsedFile *file = editor->file;
    g_autofree char *deeper = lines_deeper_indent(file, call->span.start);
    SetWriter writer = {
        .file = file,
        .mark = mark,
        .shape = parametrize_shape(call),
        .step = *deeper == '\t' ? "\t" : "    ",
    };
    if (!block_find_binding(file, file->tree->root, "pytest"))
        return fail(error, "the file does not import pytest, which has `param`");
    for (guint i = 0; i < sets->len; i++)
        if (!check_set(&writer, sets->pdata[i], error))
            return false;
    const PyNode *list = py_argument(call, "argvalues", 1);
    bool has_lines = span_starts_line(file->text, py_item(list, 0)->span.start);
    bool is_packed =
        file_is_one_line(file, (Span){py_item(call, 1)->span.start, node_last_item(call)->span.end});
    if (is_packed && !file_has_comment(file, call->span)) {
        rewrite_call(&writer, editor, call, sets);
    } else if (!has_lines && file_is_one_line(file, list->span)) {
        g_autofree char *indent = span_indent(file->text, list->span.start);
        size_t used = list->span.start - span_line(file->text, list->span.start).start;
        g_autofree char *source = marked_list(&writer, list, sets, indent, used);
        editor_replace(editor, list->span, source);
    } else {
        for (guint i = 0; i < sets->len; i++) {
            const PyNode *set = sets->pdata[i];
            g_autofree char *indent = span_indent(file->text, set->span.start);
            g_autofree char *source = marked_set(&writer, set, indent);
            editor_replace(editor, set->span, source);
        }
    }
    return true;
}
