/* Compression in the one format that every browser can unpack. */
#pragma once

#include <glib.h>

/* The same text always gives the same bytes. */
GBytes *gzip_text(const char *text);
