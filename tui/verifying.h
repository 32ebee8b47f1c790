/* `unskip verify` in a process of its own, so that the UI stays usable and a stop is as clean as Ctrl-C. */
#pragma once

#include "tui/app.h"

void verifying_start(App *app);
void verifying_advance(App *app);
void verifying_draw(const App *app, Pen pen);
void verifying_stop(App *app);
/* Stops it, and waits until it has stored what is finished. */
void verifying_end(App *app);
