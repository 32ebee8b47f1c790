/* Gathers the words of the `#` comments around a piece of text, one on a line. */
#pragma once

#include "base/splice.h"

/* Each of these adds to `*comments`, which is NULL while there are none. */

/* `words` may be NULL. */
void comment_text_add(char **comments, const char *words);
/* The comment whose `#` is at `at`. Gives the offset of its line's end. */
size_t comment_text_add_at(char **comments, const char *text, size_t at);
/* The lines of comments just above the one that holds `at`, but none that starts before `floor`. */
void comment_text_add_above(char **comments, const char *text, size_t floor, size_t at);
/* The comment that follows `at` on its line, after nothing but commas, colons and closing brackets. */
void comment_text_add_beside(char **comments, const char *text, size_t at);
