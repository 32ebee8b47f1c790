/* Text for people. Whatever is printed through here stays text: control characters, line breaks too, are
 * spelt out, and nothing is a command to a CI runner. Colour is used only on a terminal, and not under
 * NO_COLOR. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_WARN, STYLE_COMMAND } Style;

/* Where the text goes from now on; at first, standard output. */
void term_use_stream(FILE *file);

void term_put(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void term_line(Style style, const char *format, ...) G_GNUC_PRINTF(2, 3);
void term_newline(void);
/* `text`, then spaces up to `width` columns. */
void term_pad(Style style, const char *text, size_t width);
/* Ends the line with as much of the first line of `text` as fits. */
void term_finish_with(Style style, const char *text);
/* Up to `most` lines of `text`, each behind a margin. */
void term_quote(const char *text, guint most);
size_t term_columns(void);
/* How many columns the current line has so far. */
size_t term_column(void);

/* "unskip: ..." on standard error. */
void term_message(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* A line on standard error that the next one replaces; only on a terminal, and only once the work is slow. */
void term_progress(const char *format, ...) G_GNUC_PRINTF(1, 2);
void term_progress_end(void);
