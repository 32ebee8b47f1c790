#include "import/pytest/leftovers_layout.h"

/* Whether all between the brackets is on one line of its own, with no comma to keep it there. */
static bool is_hung(const ParsedFile *file, const Token *open, const Token *close)
{
    Span content = {open[1].span.start, close[-1].span.end};
    return open + 1 < close && open[1].line == open->line + 1 && close->line == open->line + 2 &&
           file_is_one_line(file, content) && !file_token_is(file, close - 1, ",") &&
           !file_has_comment(file, (Span){open->span.start, close->span.start});
}

static void join_if_shortened(MarkEditor *editor, const Token *open, const Token *close)
{
    const char *text = editor->file->text;
    Span before = {open->span.end, open[1].span.start};
    Span after = {close[-1].span.end, close->span.start};
    Span lines = {span_line(text, open->span.start).start, span_line(text, close->span.start).end};
    Span original;
    if (!editor_origin(editor, open->span.start, &original.start) ||
        !editor_origin(editor, close->span.start, &original.end))
        return;
    size_t width = (before.start - lines.start) + (after.start - before.end) + (lines.end - after.end);
    size_t old_width = width + (original.end - original.start) - (close->span.start - open->span.start);
    if (width > EDITOR_LINE_WIDTH || old_width <= EDITOR_LINE_WIDTH)
        return;
    editor_delete(editor, before);
    editor_delete(editor, after);
}

void leftovers_join_lines(MarkEditor *editor)
{
    const Token *tokens = (const Token *)editor->file->tokens->data;
    for (const Token *open = tokens; open->kind != TOKEN_END; open++)
        if (open->partner && is_hung(editor->file, open, tokens + open->partner))
            join_if_shortened(editor, open, tokens + open->partner);
}
