/* The cells of one entry, grouped by their state. */
#pragma once

#include "tui/app.h"

/* Brings the view to the front, or says that the entry has no cells. */
void cells_view_open(App *app, const Assessment *assessment);
