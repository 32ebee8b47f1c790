/* Compares two texts line by line. */
#pragma once

#include <glib.h>

typedef void LineVisitor(void *data, const char *text, size_t length);

/* Visits each added or removed line and each hunk's heading. It passes over white space, and over large or
 * binary files. NULL stands for an absent file. */
void line_diff_visit(GBytes *before, GBytes *after, LineVisitor *visit, void *data);
/* Turns each number of a line of `after` into the one that it had in `before`, or into 0 if it is new. */
void line_diff_trace(GBytes *before, GBytes *after, unsigned *lines, guint count);
