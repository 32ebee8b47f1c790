#include "import/pytest/comments.h"

static void add_from(GString *comments, const char *text, size_t at)
{
    g_autofree char *comment = span_text(text, (Span){at + 1, span_line(text, at).end});
    g_strstrip(comment);
    if (*comment && !strstr(comments->str, comment))
        g_string_append_printf(comments, "%s%s", comments->len ? "\n" : "", comment);
}

/* The offset of the `#` if the line has nothing else; else 0, with `is_comment` false. */
static size_t find_own_line_comment(const char *text, size_t at, bool *is_comment)
{
    size_t start = span_line(text, at).start;
    start += strspn(text + start, " \t");
    *is_comment = text[start] == '#';
    return start;
}

void comments_add(GString *comments, const char *text, Span span)
{
    bool is_comment = true;
    size_t first = span_whole_line(text, span.start).start;
    while (first > 0) {
        size_t above = span_whole_line(text, first - 1).start;
        find_own_line_comment(text, above, &is_comment);
        if (!is_comment || above >= first)
            break;
        first = above;
    }
    for (size_t at = first; at < span.end && text[at]; at = span_whole_line(text, at).end) {
        size_t start = find_own_line_comment(text, at, &is_comment);
        /* On the first line of a call that goes on, a comment may follow the bracket. */
        Span line = span_line(text, at);
        const char *beside = g_strstr_len(text + line.start, (gssize)(line.end - line.start), "  # ");
        if (is_comment)
            add_from(comments, text, start);
        else if (beside)
            add_from(comments, text, (size_t)(beside - text) + strlen("  "));
    }
    size_t after = span.end + strspn(text + span.end, " \t,)]:");
    if (text[after] == '#')
        add_from(comments, text, after);
}

char *comments_finish(GString *comments)
{
    return comments->len ? g_utf8_make_valid(comments->str, -1) : NULL;
}
