/* The comments that are about a piece of Python. */
#pragma once

#include "base/splice.h"

/* Adds, without their `#`, those on the lines just above the span, in it, and after it. */
void comments_add(GString *comments, const char *text, Span span);
/* NULL if there are none. */
char *comments_finish(GString *comments);
