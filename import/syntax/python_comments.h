/* The comments above, in and beside a piece of Python. */
#pragma once

#include "base/comment_text.h"

/* `span` starts and ends outside strings. */
void python_comments_add(char **comments, const char *text, Span span);
