/* The terminal UI. */
#pragma once

#include "tui/options.h"

bool tui_run(const TuiOptions *options, GError **error);
