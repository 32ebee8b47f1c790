#include "base/comment_text.h"

#include "base/text.h"

void comment_text_add(char **comments, const char *words)
{
    if (text_is_empty(words))
        return;
    g_autofree char *before = *comments;
    *comments = before ? g_strconcat(before, "\n", words, NULL) : g_strdup(words);
}

size_t comment_text_add_at(char **comments, const char *text, size_t at)
{
    size_t start = at + strspn(text + at, "#");
    size_t length = strcspn(text + start, "\r\n");
    g_autofree char *words = g_utf8_make_valid(text + start, (gssize)length);
    comment_text_add(comments, g_strstrip(words));
    return start + length;
}

/* In YAML, a comment may follow the dash of a list's item. */
static size_t skip_margin(const char *text, size_t at)
{
    size_t start = span_line(text, at).start;
    return start + strspn(text + start, " \t-");
}

static size_t start_of_line_above(const char *text, size_t line)
{
    size_t end = line - 1;
    if (end && text[end] == '\n' && text[end - 1] == '\r')
        end--;
    return span_line(text, end).start;
}

void comment_text_add_above(char **comments, const char *text, size_t floor, size_t at)
{
    size_t own = span_line(text, at).start;
    size_t first = own;
    size_t top = (size_t)(text_skip_bom(text) - text);
    while (first > top) {
        size_t above = start_of_line_above(text, first);
        if (above < floor || text[skip_margin(text, above)] != '#')
            break;
        first = above;
    }
    for (size_t line = first; line < own; line = span_whole_line(text, line).end)
        comment_text_add_at(comments, text, skip_margin(text, line));
}

void comment_text_add_beside(char **comments, const char *text, size_t at)
{
    at += strspn(text + at, " \t,:)]}");
    if (text[at] == '#')
        comment_text_add_at(comments, text, at);
}
