/* Reduces a text to what its other spellings share with it. */
#pragma once

#include <glib.h>

/* Replaces the contents of `out`. Case and accents go, and so does ".py". Other punctuation becomes one '_'
 * between words, whatever it was. */
void spelling_of_name(GString *out, const char *name);
/* The same without any '_', so that scatter_reduce meets ScatterReduce. A number keeps its dots, but loses
 * ".0". */
void spelling_of_value(GString *out, const char *value);
