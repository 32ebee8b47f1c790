#include "import/gtest/comments.h"

static Span comment_at(const CppSource *source, guint index)
{
    return g_array_index(source->comments, Span, index);
}

static guint count_comments_before(const CppSource *source, size_t offset)
{
    guint count = 0;
    while (count < source->comments->len && comment_at(source, count).start < offset)
        count++;
    return count;
}

static bool is_alone_above(const char *text, Span comment, size_t below)
{
    size_t line_end = span_line(text, comment.end).end;
    return span_starts_line(text, comment.start) &&
           comment.end + strspn(text + comment.end, " \t") == line_end &&
           span_whole_line(text, comment.end).end == span_line(text, below).start;
}

static void prepend_above(const CppSource *source, size_t start, GArray *above)
{
    if (!span_starts_line(source->text, start))
        return;
    for (guint i = count_comments_before(source, start); i-- > 0;) {
        Span comment = comment_at(source, i);
        if (!is_alone_above(source->text, comment, start))
            return;
        g_array_prepend_val(above, comment);
        start = comment.start;
    }
}

Remarks gtest_remarks_of(const CppSource *source, const GtestMark *mark)
{
    Remarks remarks = remarks_new();
    prepend_above(source, mark->span.start, remarks.above);
    if (mark->token->branch && (mark->define || mark->kind == GTEST_MARK_SKIP)) {
        const CppDirective *start = mark->token->branch->start;
        size_t top = remarks.above->len ? g_array_index(remarks.above, Span, 0).start : mark->span.start;
        if (span_whole_line(source->text, start->span.end).end == span_line(source->text, top).start)
            prepend_above(source, start->span.start, remarks.above);
    }
    guint next = count_comments_before(source, mark->span.end);
    size_t line_end = span_line(source->text, mark->span.end).end;
    if (next < source->comments->len && comment_at(source, next).end <= line_end)
        remarks.beside = comment_at(source, next);
    return remarks;
}
