/* Changes to a GString that are made for every result. GLib's own check their arguments and call one another,
 * which takes longer than copying a name. */
#pragma once

#include <glib.h>
#include <string.h>

/* Returns the text, in which any new bytes are yet to be filled. */
static inline char *string_resize(GString *string, size_t length)
{
    if (length >= string->allocated_len)
        return g_string_set_size(string, length)->str;
    string->len = length;
    string->str[length] = '\0';
    return string->str;
}

static inline void string_assign(GString *string, const char *text, size_t length)
{
    memcpy(string_resize(string, length), text, length);
}

static inline void string_append(GString *string, const void *bytes, size_t length)
{
    size_t start = string->len;
    memcpy(string_resize(string, start + length) + start, bytes, length);
}
