/* Edits to the registry. Each is shown as a patch before it is written, or the message line says why not. */
#pragma once

#include "tui/app.h"

/* These show a patch, which editing_write() then applies. */
void editing_prune(App *app, Action action);
void editing_accept(App *app);
void editing_add(App *app, const char *const *causes, const char *reason);
void editing_undo(App *app);
void editing_write(App *app);
