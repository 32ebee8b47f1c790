#include "tui/source_lines.h"

#include "base/text.h"

enum { LINES_BEFORE = 1, LINES_AFTER = 2, MOST_LINES_OF_MARK = 12, MOST_CHARACTERS = 300 };

/* Only a pytest mark knows where it ends. */
static guint last_line_of(const Entry *entry, const char *text)
{
    guint line = 1;
    for (size_t i = 0; entry->mark && i < entry->mark->span.end && text[i]; i++)
        line += text[i] == '\n';
    return CLAMP(line, entry->source.line, entry->source.line + MOST_LINES_OF_MARK - 1);
}

void source_lines_quote(Sources *sources, const Entry *entry, Page *page)
{
    g_autoptr(GError) fault = NULL;
    const char *text = sources_read(sources, entry->source.file, &fault);
    if (!text) {
        page_say(page, STYLE_BAD, fault->message);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text_skip_bom(text), -1);
    g_auto(GStrv) lines = text_lines(valid);
    guint first = entry->source.line;
    guint last = last_line_of(entry, text);
    guint end = MIN(last + LINES_AFTER, g_strv_length(lines));
    for (guint line = MAX(first, LINES_BEFORE + 1) - LINES_BEFORE; line <= end; line++) {
        bool is_mark = line >= first && line <= last;
        g_autofree char *shown =
            g_utf8_substring(lines[line - 1], 0, MIN(g_utf8_strlen(lines[line - 1], -1), MOST_CHARACTERS));
        page_line(page, (int)strlen("> 1234 | "));
        page_put(page, STYLE_DIM, "%c%5u │ ", is_mark ? '>' : ' ', line);
        page_put(page, is_mark ? STYLE_BOLD : STYLE_PLAIN, "%s", g_strdelimit(shown, "\t", ' '));
    }
}
