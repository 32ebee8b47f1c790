#include "import/syntax/python_comments.h"

static size_t skip_string(const char *text, size_t at, size_t end)
{
    const char *quote = text + at;
    size_t length = quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    at += length;
    while (at < end && strncmp(text + at, quote, length) != 0)
        at += text[at] == '\\' ? 2 : 1;
    return at + length;
}

void python_comments_add(char **comments, const char *text, Span span)
{
    comment_text_add_above(comments, text, 0, span.start);
    size_t at = memchr(text + span.start, '#', span.end - span.start) ? span.start : span.end;
    while (at < span.end) {
        if (text[at] == '#')
            at = comment_text_add_at(comments, text, at);
        else if (text[at] == '"' || text[at] == '\'')
            at = skip_string(text, at, span.end);
        else
            at++;
    }
    comment_text_add_beside(comments, text, span.end);
}
