/* Where everything goes on the screen. */
#pragma once

#include "tui/app.h"

void layout_draw(App *app);
