/* Prints HTML in which users' text stays text. */
#pragma once

#include <glib.h>

/* Prints the format as markup and its arguments as text, which is safe in a quoted attribute too. Line breaks
 * and other control characters are spelt out, so the format holds none but a last newline. */
void html_put(const char *format, ...) G_GNUC_PRINTF(1, 2);
