/* Tools spell one value in several ways: an accent as one character or as two, 18 as 18.0, true as True.
 * Values are stored as they came, since a runner needs its own spelling, and are unified only to be compared.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The text in Unicode's composed form, NFC. NULL if it is ASCII or is not UTF-8, and so stands as it is. */
char *normal_form_composed(const char *text);
/* "18" for 18.0 and "0.25" for 2.5E-01. NULL for any other value, and for the facets that are names. */
char *normal_form_number(const char *key, const char *value);
/* The same, and "true" for True. */
char *normal_form_simple(const char *key, const char *value);
/* The spelling that all the forms of a value share. NULL if the value stands as it is. */
char *normal_form_of(const char *key, const char *value);
/* False if the text can only equal itself, whatever the facet. */
bool normal_form_may_vary(const char *text);
bool normal_form_is_same(const char *key, const char *a, const char *b);
