/* Slow work, done in slices between keys: what the view in front lacks, then what the others will need. */
#pragma once

#include "tui/app.h"

/* Gives the view in front a moment, which is all that a small project needs. */
void errands_before_drawing(App *app);
/* Works or waits for about this long, until a key comes or there is something new to draw. */
gunichar errands_until_key(App *app, int wait_ms);
