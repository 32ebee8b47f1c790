/* Amounts of memory, as people write them. */
#pragma once

#include "base/error.h"

#define MEBIBYTE ((guint64)1 << 20)
#define GIBIBYTE ((guint64)1 << 30)

/* "512M", "1.5G", "4GiB" or "4 GB", all in powers of 1024, or bytes. At least 1 MiB. */
bool size_parse(const char *text, guint64 *bytes, GError **error);
/* "512 MiB", "1.5 GiB" */
char *size_describe(guint64 bytes);
