/* Styled text that wraps to its pane and scrolls: details, patches and help. */
#pragma once

#include "tui/screen.h"

typedef struct {
    GPtrArray *lines;
    GArray *folds; /* the lines as wrapped for `width` */
    int width;
    int top;
} Page;

Page *page_new(void);
void page_free(Page *page);

enum { PAGE_NO_WRAP = -1 };

/* Starts a line, whose wrapped parts begin at column `hang`. */
void page_line(Page *page, int hang);
/* Adds to the last line. */
void page_put(Page *page, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* A whole line. */
void page_say(Page *page, Style style, const char *text);
/* A label and its value; nothing for NULL. */
void page_field(Page *page, const char *label, const char *value);
/* The last `most` lines of a text, behind a margin. */
void page_quote(Page *page, const char *text, guint most);

int page_height(Page *page, int width);
/* Keeps `top` within the text. */
void page_draw(Page *page, Area area);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)
