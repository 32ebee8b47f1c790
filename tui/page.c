#include "tui/page.h"

#include "base/text.h"

enum { LABEL_WIDTH = 11 };

typedef struct {
    GString *text;      /* printable */
    GByteArray *styles; /* one for each byte */
    int hang;
} PageLine;

typedef struct {
    const PageLine *line;
    size_t start;
    size_t end;
    int indent;
} Fold;

static void line_free(void *data)
{
    PageLine *line = data;
    g_string_free(line->text, TRUE);
    g_byte_array_unref(line->styles);
    g_free(line);
}

Page *page_new(void)
{
    Page *page = g_new0(Page, 1);
    page->lines = g_ptr_array_new_with_free_func(line_free);
    page->folds = g_array_new(FALSE, FALSE, sizeof(Fold));
    return page;
}

void page_free(Page *page)
{
    g_ptr_array_unref(page->lines);
    g_array_unref(page->folds);
    g_free(page);
}

void page_line(Page *page, int hang)
{
    PageLine *line = g_new(PageLine, 1);
    *line = (PageLine){.text = g_string_new(NULL), .styles = g_byte_array_new(), .hang = hang};
    g_ptr_array_add(page->lines, line);
}

void page_put(Page *page, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    PageLine *line = page->lines->pdata[page->lines->len - 1];
    guint before = line->styles->len;
    text_append_printable(line->text, text);
    g_byte_array_set_size(line->styles, (guint)line->text->len);
    if (line->styles->len > before)
        memset(line->styles->data + before, (int)style, line->text->len - before);
    page->width = 0;
}

void page_say(Page *page, Style style, const char *text)
{
    page_line(page, (int)strspn(text, " "));
    page_put(page, style, "%s", text);
}

void page_field(Page *page, const char *label, const char *value)
{
    if (!value)
        return;
    g_autofree char *one_line = g_strdelimit(g_strchomp(g_strdup(value)), "\r\n", ' ');
    page_line(page, LABEL_WIDTH);
    page_put(page, STYLE_DIM, "%-*s", LABEL_WIDTH, label);
    page_put(page, STYLE_PLAIN, "%s", one_line);
}

void page_quote(Page *page, const char *text, guint most)
{
    g_auto(GStrv) lines = text_lines(text);
    guint count = g_strv_length(lines);
    for (guint i = count - MIN(count, most); i < count; i++) {
        page_line(page, 2);
        page_put(page, STYLE_DIM, "│ ");
        page_put(page, STYLE_PLAIN, "%s", lines[i]);
    }
}

/* Breaks after a space, unless that wastes half the line. */
static size_t find_break(const char *text, size_t start, int width)
{
    size_t at = start;
    size_t after_space = 0;
    for (int used = 0; text[at]; at = (size_t)(g_utf8_next_char(text + at) - text)) {
        used += screen_character_width(g_utf8_get_char(text + at));
        if (used > width && at > start)
            return after_space ? after_space : at;
        if (text[at] == ' ' && used > width / 2)
            after_space = at + 1;
    }
    return at;
}

int page_height(Page *page, int width)
{
    if (page->width == width)
        return (int)page->folds->len;
    g_array_set_size(page->folds, 0);
    for (guint i = 0; i < page->lines->len; i++) {
        Fold fold = {.line = page->lines->pdata[i]};
        do {
            fold.end = fold.line->hang == PAGE_NO_WRAP
                           ? fold.line->text->len
                           : find_break(fold.line->text->str, fold.start, width - fold.indent);
            g_array_append_val(page->folds, fold);
            fold = (Fold){
                .line = fold.line, .start = fold.end, .end = 0, .indent = MIN(fold.line->hang, width / 2)};
        } while (fold.start < fold.line->text->len);
    }
    page->width = width;
    return (int)page->folds->len;
}

void page_draw(Page *page, Area area)
{
    int height = page_height(page, area.width);
    page->top = MAX(MIN(page->top, height - area.height), 0);
    for (int y = 0; y < area.height && page->top + y < height; y++) {
        const Fold *fold = &g_array_index(page->folds, Fold, page->top + y);
        const guint8 *styles = fold->line->styles->data;
        Pen pen = pen_at(area, y);
        pen.x += fold->indent;
        size_t start = fold->start;
        while (start < fold->end) {
            size_t end = start;
            while (end < fold->end && styles[end] == styles[start])
                end++;
            pen_format(&pen, (Style)styles[start], "%.*s", (int)(end - start), fold->line->text->str + start);
            start = end;
        }
    }
}
