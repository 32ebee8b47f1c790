#include "import/pytest/leftovers_handlers.h"

#include "import/pytest/edit_lines.h"

static bool has_only_raises(const ParsedFile *file, const PyNode *node)
{
    if (node->kind != PY_BLOCK && node->kind != PY_IF)
        return file_is_word(file, node, "raise");
    for (guint i = node->kind == PY_IF ? 1 : 0; i < node->items->len; i++)
        if (!has_only_raises(file, py_item(node, i)))
            return false;
    return true;
}

static bool ends_in_raise(const ParsedFile *file, const PyNode *block)
{
    const PyNode *last = node_last_item(block);
    if (last->kind != PY_IF)
        return file_is_word(file, last, "raise");
    return last->items->len == 3 && ends_in_raise(file, py_item(last, 1)) &&
           ends_in_raise(file, py_item(last, 2));
}

/* Puts the body of a `try` or an `else` in its place. */
static void unwrap(MarkEditor *editor, const PyNode *compound)
{
    const char *text = editor->file->text;
    const PyNode *body = node_last_item(compound);
    if (!span_starts_line(text, body->span.start)) {
        editor_delete(editor, (Span){compound->span.start, body->span.start});
        return;
    }
    g_autofree char *indent = span_indent(text, compound->span.start);
    Span heading = span_whole_line(text, compound->span.start);
    editor_delete(editor, heading);
    Span comment = lines_comment_above(editor->file, body->span, ABOVE_GOES);
    size_t first = comment.start + strspn(text + comment.start, " \t");
    lines_outdent(editor, (Span){first, body->span.end}, indent);
}

/* A later handler might catch what it raises, and `else` with `finally` needs some handler. */
static bool can_go(const ParsedFile *file, const PyNode *handler)
{
    const PyNode *next = file_sibling(file, handler, 1);
    if (py_is(next, PY_COMPOUND, "except"))
        return false;
    return !py_is(next, PY_COMPOUND, "else") ||
           !py_is(file_sibling(file, handler, 2), PY_COMPOUND, "finally");
}

static void delete_handler(MarkEditor *editor, const PyNode *handler)
{
    const PyNode *previous = file_sibling(editor->file, handler, -1);
    const PyNode *next = file_sibling(editor->file, handler, 1);
    lines_delete(editor, handler->span, ABOVE_GOES);
    if (!py_is(previous, PY_COMPOUND, "try") || py_is(next, PY_COMPOUND, "finally"))
        return;
    unwrap(editor, previous);
    if (py_is(next, PY_COMPOUND, "else"))
        unwrap(editor, next);
}

static bool mentions(const ParsedFile *file, const PyNode *block, const char *name)
{
    g_autofree char *source = span_text(file->text, block->span);
    g_autofree char *in_field = g_strdup_printf("\\{[^}]*\\b%s\\b", name);
    return file_has_token(file, block->span, name) || g_regex_match_simple(in_field, source, G_REGEX_RAW, 0);
}

/* The ` as e` of a handler whose body has ceased to read it; else an empty span. */
static Span find_unread_name(const MarkEditor *editor, const PyNode *handler)
{
    const ParsedFile *file = editor->file;
    const PyNode *body = node_last_item(handler);
    const Token *as = file_token_from(file, handler->span.start);
    while (as->span.start < body->span.start && !file_token_is(file, as, "as"))
        as++;
    size_t origin;
    if (as->span.start >= body->span.start || !editor_origin(editor, handler->span.start, &origin))
        return (Span){0};
    g_autofree char *name = span_text(file->text, as[1].span);
    const PyNode *original = file_innermost_node(editor->original, (Span){origin, origin + 1});
    if (mentions(file, body, name) || !mentions(editor->original, node_last_item(original), name))
        return (Span){0};
    return (Span){as[-1].span.end, as[1].span.end};
}

bool leftovers_delete_handler(MarkEditor *editor, const PyNode *statement)
{
    const ParsedFile *file = editor->file;
    if (!py_is(statement, PY_COMPOUND, "except") || !editor_has_changed(editor, statement->span))
        return false;
    const PyNode *body = node_last_item(statement);
    bool goes = has_only_raises(file, body) && ends_in_raise(file, body) && can_go(file, statement);
    Span unread_name = find_unread_name(editor, statement);
    if (!goes && !unread_name.end)
        return false;
    if (!editor_claim(editor, statement))
        return true;
    if (goes)
        delete_handler(editor, statement);
    else
        editor_delete(editor, unread_name);
    return true;
}
