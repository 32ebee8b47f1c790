/* Splits a list, a tuple, a dict or a call, as Python prints it, into its items. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool printed_is_quote(char c);
bool printed_is_opening_bracket(char c);

/* Finds where the item at `at` ends: at `separator`, at the bracket that closes its list, or at the end of
 * the text. Strings and brackets inside the item are passed over. */
const char *printed_find_item_end(const char *at, char separator);
/* The items inside the bracket that `text` starts with, followed by NULL. `whole` is false if the text ends
 * first. */
GPtrArray *printed_split_items(const char *text, bool *whole);
