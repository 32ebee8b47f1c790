/* Python source whose coding line names another encoding than UTF-8. */
#pragma once

#include "base/error.h"

/* As iconv may know it. NULL if the text is to be read as UTF-8. */
char *python_find_encoding(const char *text);
/* The text in UTF-8. `offsets`, of size_t, gets the place in `text` of each of its bytes, and of its end. */
char *python_decode(const char *path, const char *text, const char *encoding, GArray *offsets,
                    GError **error);
