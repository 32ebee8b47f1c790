/* Most text is ASCII, and GLib checks it one byte at a time, which shows when a long list is loaded. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* How many of the `length` bytes are ASCII before the first that is not. */
static inline size_t ascii_length(const char *text, size_t length)
{
    size_t count = 0;
    for (guint64 word; count + sizeof word <= length; count += sizeof word) {
        memcpy(&word, text + count, sizeof word);
        if (word & 0x8080808080808080U)
            break;
    }
    while (count < length && (guchar)text[count] < 0x80)
        count++;
    return count;
}

static inline bool ascii_is_all(const char *text)
{
    size_t length = strlen(text);
    return ascii_length(text, length) == length;
}
