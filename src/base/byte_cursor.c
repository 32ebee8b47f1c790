#include "base/byte_cursor.h"

enum { BITS_IN_BYTE = 7, LOW_BITS = 0x7f, MORE_FOLLOWS = 0x80, MOST_SHIFT = 56 };

void bytes_append_number(GString *bytes, guint64 number)
{
    for (; number > LOW_BITS; number >>= BITS_IN_BYTE)
        g_string_append_c(bytes, (char)(number | MORE_FOLLOWS));
    g_string_append_c(bytes, (char)number);
}

void bytes_append_big_endian(GString *bytes, guint64 number, size_t size)
{
    while (size-- > 0)
        g_string_append_c(bytes, (char)(number >> size * CHAR_BIT));
}

void bytes_append_text(GString *bytes, const char *text)
{
    g_string_append_len(bytes, text, (gssize)strlen(text) + 1);
}

ByteCursor byte_cursor_open(GBytes *bytes)
{
    gsize size;
    const guint8 *start = g_bytes_get_data(bytes, &size);
    if (!size)
        return (ByteCursor){0};
    return (ByteCursor){.at = start, .end = start + size};
}

guint64 byte_cursor_number(ByteCursor *cursor)
{
    guint64 number = 0;
    for (int shift = 0; shift <= MOST_SHIFT && cursor->at != cursor->end; shift += BITS_IN_BYTE) {
        guint8 byte = *cursor->at++;
        number |= (guint64)(byte & LOW_BITS) << shift;
        if (!(byte & MORE_FOLLOWS))
            return number;
    }
    cursor->is_spoilt = true;
    return 0;
}

guint64 byte_cursor_big_endian(ByteCursor *cursor, size_t size)
{
    guint64 number = 0;
    for (; size && cursor->at != cursor->end; size--)
        number = number << CHAR_BIT | *cursor->at++;
    cursor->is_spoilt |= size > 0;
    return size ? 0 : number;
}

const char *byte_cursor_text(ByteCursor *cursor)
{
    const guint8 *start = cursor->at;
    const guint8 *zero = NULL;
    if (start != cursor->end)
        zero = memchr(start, 0, (size_t)(cursor->end - start));
    if (!zero) {
        cursor->is_spoilt = true;
        return "";
    }
    cursor->at = zero + 1;
    return (const char *)start;
}
