/* Edits to the registry. Each is shown as a patch before it is written, or the message line says why not. */
#pragma once

#include "tui/app.h"

/* These show a patch, which editing_write() then applies. */
void editing_prune(App *app, Action action);
void editing_accept(App *app);
void editing_add(App *app, const char *const *causes, const char *reason);
void editing_undo(App *app);
void editing_write(App *app);

#define NO_STALE_ENTRY "no entry is stale"

/* Reloads if it must. The user has not seen what that brings, so the action then waits for another key. */
bool editing_is_up_to_date(App *app);
Proposal *editing_propose(App *app, const Pruning *pruning, GError **error);
/* If there are none, the message line says why. `proposal` is NULL after a `fault`. */
bool editing_has_changes(App *app, const Proposal *proposal, const GError *fault, const char *if_none);
/* Says that the rewrites are `done`, and lets `u` undo them. */
void editing_remember(App *app, GArray *rewrites, const char *done);
