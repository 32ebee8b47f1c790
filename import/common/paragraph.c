#include "import/common/paragraph.h"

bool lines_are_paragraph(const char *text, Span lines)
{
    size_t before = lines.start;
    while (before > 0 && g_ascii_isspace(text[before - 1]))
        before--;
    bool follows_blank_line = before > 0 && span_whole_line(text, before).end < lines.start;
    return follows_blank_line &&
           lines.end + strspn(text + lines.end, " \t") == span_line(text, lines.end).end;
}
