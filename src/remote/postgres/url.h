/* Checks a postgresql:// URL before libpq uses it. */
#pragma once

#include <stdbool.h>

/* libpq's messages quote the parts of a URL, and in a malformed one any part may be a piece of the password.
 * libpq must be loaded. */
bool url_is_well_formed(const char *url);
