/* The JSON values of the HTML report's data. */
#pragma once

#include "base/json.h"

/* With control characters, other than line ends, spelt out. NULL becomes null. */
Json *page_text(const char *text);
void page_set_text(Json *object, const char *key, const char *text);
/* The same, and frees the text. */
void page_take_text(Json *object, const char *key, char *text);
/* An array of these guint32, which may be millions, without an object for each. */
Json *page_numbers(const GArray *numbers);
