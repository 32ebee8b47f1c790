/* Opens the cursor's entry, or else the registry, in $VISUAL or $EDITOR, and then reloads. */
#pragma once

#include "tui/app.h"

void external_editor_open(App *app);
