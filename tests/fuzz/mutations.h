/* Random changes to a text, for `make test`, which has no libFuzzer. */
#pragma once

#include <glib.h>

/* Makes a few changes. Most put in something that means much in XML or in JSON. */
void mutate(GString *text, GRand *chance);
