/* Sends each key to the prompt, the overlay or the view, whichever is in front. */
#pragma once

#include "tui/app.h"

void input_handle_key(App *app, gunichar key);
