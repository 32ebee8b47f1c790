/* Compares two texts line by line. */
#pragma once

#include <glib.h>

typedef void LineVisitor(void *data, const char *text, size_t length);

/* Visits each added or removed line and each hunk's heading. It passes over white space, and over large or
 * binary files. NULL stands for an absent file. */
void line_diff_visit(GBytes *before, GBytes *after, LineVisitor *visit, void *data);
/* The number that a line of `after` had in `before`; 0 if it is new. */
unsigned line_diff_trace(GBytes *before, GBytes *after, unsigned line);
