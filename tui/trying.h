/* Edits that are tried before they are written. `prune --confirm` runs in the background and writes nothing.
 * The UI then writes the very patch that held, so that it can be undone like any other. */
#pragma once

#include "tui/app.h"

/* Removing the selected entries for ACTION_TRY, and every stale one for ACTION_TRY_STALE. */
void trying_start(App *app, Action action);
/* The patch that is shown. */
void trying_start_shown(App *app);
void trial_free(Trial *trial);
