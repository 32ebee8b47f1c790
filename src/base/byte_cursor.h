/* Writes and reads packed bytes: numbers of seven bits to a byte, and texts that end with a zero byte. */
#pragma once

#include <glib.h>
#include <stdbool.h>

void bytes_append_number(GString *bytes, guint64 number);
/* In `size` bytes, at most eight, with the highest first. */
void bytes_append_big_endian(GString *bytes, guint64 number, size_t size);
void bytes_append_text(GString *bytes, const char *text);

/* Reading past the end gives 0 or "", and sets `is_spoilt`, so a reader checks once, when it is done. */
typedef struct {
    const guint8 *at;
    const guint8 *end;
    bool is_spoilt;
} ByteCursor;

ByteCursor byte_cursor_open(GBytes *bytes);
guint64 byte_cursor_number(ByteCursor *cursor);
guint64 byte_cursor_big_endian(ByteCursor *cursor, size_t size);
/* Lent from the bytes. */
const char *byte_cursor_text(ByteCursor *cursor);

static inline bool byte_cursor_has_more(const ByteCursor *cursor)
{
    return !cursor->is_spoilt && cursor->at != cursor->end;
}
