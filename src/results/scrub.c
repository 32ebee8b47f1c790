#include "results/scrub.h"

#include "base/lanes.h"

enum { LONGEST_REFERENCE = 16, JSON_UNIT_LENGTH = 6 };

Scrubber scrubber_new(ScrubSyntax syntax)
{
    return (Scrubber){.syntax = syntax, .held = g_string_new(NULL), .out = g_string_new(NULL)};
}

void scrubber_clear(Scrubber *scrubber)
{
    g_string_free(scrubber->held, TRUE);
    g_string_free(scrubber->out, TRUE);
}

bool xml_allows(guint64 c)
{
    return c == '\t' || c == '\n' || c == '\r' || (c >= 0x20 && c <= 0xD7FF) ||
           (c >= 0xE000 && c <= 0xFFFD) || (c >= 0x10000 && c <= 0x10FFFF);
}

static bool parse_json_unit(const char *at, guint64 *unit)
{
    if (at[0] != '\\' || at[1] != 'u')
        return false;
    *unit = 0;
    for (int i = 2; i < JSON_UNIT_LENGTH; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return false;
        *unit = *unit * 16 + (guint64)g_ascii_xdigit_value(at[i]);
    }
    return true;
}

static bool is_surrogate_pair(guint64 first, guint64 second)
{
    return first >= 0xD800 && first <= 0xDBFF && second >= 0xDC00 && second <= 0xDFFF;
}

static size_t inspect_json_escape(const char *at, guint64 *code, bool *forbidden)
{
    guint64 second;
    if (!parse_json_unit(at, code))
        return at[1] == '\\' ? 2 : 1;
    if (parse_json_unit(at + JSON_UNIT_LENGTH, &second) && is_surrogate_pair(*code, second))
        return 2 * JSON_UNIT_LENGTH;
    *forbidden = !xml_allows(*code);
    return JSON_UNIT_LENGTH;
}

/* A reference that is longer than what is held back between blocks is left alone. Otherwise the result would
 * depend on where blocks end. */
static size_t inspect_reference(const char *at, guint64 *code, bool *forbidden)
{
    bool hex = at[2] == 'x';
    const char *digits = at + 2 + hex;
    size_t count = strspn(digits, hex ? G_CSET_DIGITS "abcdefABCDEF" : G_CSET_DIGITS);
    size_t length = (size_t)(digits - at) + count + 1;
    if (!count || digits[count] != ';' || length > LONGEST_REFERENCE)
        return 1;
    *code = g_ascii_strtoull(digits, NULL, hex ? 16 : 10);
    *forbidden = !xml_allows(*code);
    return *forbidden ? length : 1;
}

/* The length of what starts at `at`, and whether it has to be spelt out as `code`. */
static size_t inspect(const Scrubber *scrubber, const char *at, const char *end, guint64 *code,
                      bool *forbidden)
{
    *code = (unsigned char)*at;
    *forbidden = !xml_allows(*code);
    if (*at == '\\' && scrubber->syntax == SCRUB_JSON)
        return inspect_json_escape(at, code, forbidden);
    if (at[0] == '&' && at[1] == '#' && scrubber->syntax <= SCRUB_XML_ENCODED)
        return inspect_reference(at, code, forbidden);
    if (*code < 0x80 || scrubber->syntax == SCRUB_XML_ENCODED)
        return 1;
    gunichar c = g_utf8_get_char_validated(at, end - at);
    *forbidden = !xml_allows(c);
    if (c >= (gunichar)-2)
        return 1;
    *code = c;
    return (size_t)(g_utf8_next_char(at) - at);
}

/* All but printable ASCII and line ends, and the character that starts an escape. */
static Lanes find_others(const char *at, signed char escape)
{
    Lanes lanes = lanes_at(at);
    /* The bytes past ASCII are negative. */
    return ((lanes < ' ') & (lanes != '\n')) | (lanes == escape);
}

static const char *skip_plain(const char *at, const char *stop, signed char escape)
{
    for (; at + 2 * LANE_COUNT <= stop; at += 2 * LANE_COUNT)
        if (lanes_first(find_others(at, escape) | find_others(at + LANE_COUNT, escape)) < LANE_COUNT)
            break;
    for (; at < stop; at += LANE_COUNT) {
        size_t plain = lanes_first(find_others(at, escape));
        if (plain < LANE_COUNT)
            return MIN(at + plain, stop);
    }
    return stop;
}

/* Most blocks are clean. Swapping the buffers saves copying them. */
static void hand_over(Scrubber *scrubber, size_t length)
{
    GString *clean = scrubber->held;
    scrubber->held = g_string_append_len(scrubber->out, clean->str + length, (gssize)(clean->len - length));
    scrubber->out = g_string_truncate(clean, length);
}

void scrubber_feed(Scrubber *scrubber, const char *block, size_t length)
{
    GString *in = g_string_append_len(scrubber->held, block, (gssize)length);
    lanes_pad(in);
    const char *end = in->str + in->len;
    const char *stop = end;
    if (length)
        stop -= MIN(in->len, LONGEST_REFERENCE);
    const char *copied = in->str;
    const char *at = in->str;
    g_string_truncate(scrubber->out, 0);
    while (at < stop) {
        at = skip_plain(at, stop, scrubber->syntax == SCRUB_JSON ? '\\' : '&');
        if (at == stop)
            break;
        guint64 code;
        bool forbidden;
        size_t size = inspect(scrubber, at, end, &code, &forbidden);
        if (forbidden) {
            g_string_append_len(scrubber->out, copied, at - copied);
            g_string_append_printf(scrubber->out, "#x%02" G_GINT64_MODIFIER "X", code);
            copied = at + size;
        }
        at += size;
    }
    if (copied == in->str) {
        hand_over(scrubber, (size_t)(at - in->str));
        return;
    }
    g_string_append_len(scrubber->out, copied, at - copied);
    g_string_erase(in, 0, at - in->str);
}
