/* Users' text inside other formats. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { CSV_FIRST, CSV_LATER } CsvPlace;

/* Prints one CSV field, after a comma unless it is the first. NULL is an empty field, which databases load as
 * NULL. Text that a spreadsheet would run as a formula gets an apostrophe before it. */
void csv_put(const char *text, CsvPlace place);
/* Text on one line, in which nothing is Markdown or HTML. */
char *markdown_escape(const char *text);
