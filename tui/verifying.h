/* `unskip verify` on the selected entries, in the background. */
#pragma once

#include "tui/app.h"

void verifying_start(App *app);
