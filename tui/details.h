/* How an entry and a cell look, in a list and in the detail pane, whichever view has them. */
#pragma once

#include "tui/app.h"

void add_entry_item(View *view, const Assessment *assessment);
/* `group`, which may be NULL, keeps its key apart from others of the same cell. */
void add_cell_item(App *app, View *view, Item item, const char *group);

void draw_entry(const Assessment *assessment, Pen *pen);
/* Its name, and then its newest outcome and failure. */
void draw_cell(App *app, const Item *item, Pen *pen);

void describe_entry(App *app, const Assessment *assessment, Page *page);
void describe_cell(App *app, const Item *item, Page *page);

/* What to do about a project with no runs. */
void explain_no_history(Page *page);
