/* Sixteen bytes of a text side by side, for the loops that every byte of a result file goes through.
 * Comparing them with a character gives -1 in each lane where that holds, and takes one instruction.
 * strcspn() does such work too, but takes longer to start than a name takes to scan. */
#pragma once

#include <glib.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { LANE_COUNT = 16 };

typedef signed char Lanes __attribute__((vector_size(LANE_COUNT)));

static inline Lanes lanes_at(const char *text)
{
    Lanes lanes;
    memcpy(&lanes, text, sizeof lanes);
    return lanes;
}

/* The first lane in which a comparison held, or LANE_COUNT. */
static inline size_t lanes_first(Lanes holds)
{
#ifdef __SSE2__
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8((__m128i)holds) | 1U << LANE_COUNT);
#else
    guint64 halves[2];
    memcpy(halves, &holds, sizeof halves);
    if (!(halves[0] | halves[1]))
        return LANE_COUNT;
    if (halves[0])
        return (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
    return LANE_COUNT / 2 + (size_t)__builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8;
#endif
}

/* Makes it safe to call lanes_at() anywhere in the text, up to its NUL. */
static inline void lanes_pad(GString *text)
{
    size_t length = text->len;
    if (text->allocated_len < length + LANE_COUNT)
        g_string_truncate(g_string_set_size(text, length + LANE_COUNT), length);
    memset(text->str + length, 0, LANE_COUNT);
}

/* How many bytes of a padded text come before the first control character, NUL, or one of the three. */
static inline size_t lanes_span(const char *text, char first, char second, char third)
{
    for (size_t length = 0;; length += LANE_COUNT) {
        Lanes lanes = lanes_at(text + length);
        Lanes is_control = (lanes & (signed char)0xE0) == 0;
        size_t plain = lanes_first(is_control | (lanes == (signed char)first) |
                                   (lanes == (signed char)second) | (lanes == (signed char)third));
        if (plain < LANE_COUNT)
            return length + plain;
    }
}

/* How many of their first `most` bytes, which both must have, are alike before the first that differs. */
static inline size_t lanes_shared_length(const char *text, const char *other, size_t most)
{
    size_t length = 0;
    for (; length + LANE_COUNT <= most; length += LANE_COUNT) {
        size_t alike = lanes_first(lanes_at(text + length) != lanes_at(other + length));
        if (alike < LANE_COUNT)
            return length + alike;
    }
    while (length < most && text[length] == other[length])
        length++;
    return length;
}
