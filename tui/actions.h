/* What the UI does to a project. Each says in the message line why it cannot. */
#pragma once

#include "tui/app.h"

/* The ids of the selected entries, lent; the array ends with NULL. */
GPtrArray *selected_entry_ids(App *app);

/* These show a patch, which editing_write() then applies. */
void editing_prune(App *app, Action action);
void editing_accept(App *app);
void editing_add(App *app, const char *const *causes, const char *reason);
void editing_undo(App *app);
void editing_write(App *app);

void editor_open(App *app);

void verifying_start(App *app);
void verifying_advance(App *app);
void verifying_draw(const App *app, Pen pen);
void verifying_stop(App *app);
/* Stops it, and waits until it has stored what is finished. */
void verifying_end(App *app);
