#include "results/scrub.h"

enum { LONGEST_REFERENCE = 16 };

Scrubber scrubber_new(bool is_utf8)
{
    return (Scrubber){is_utf8, g_string_new(NULL), g_string_new(NULL)};
}

void scrubber_clear(Scrubber *scrubber)
{
    g_string_free(scrubber->held, TRUE);
    g_string_free(scrubber->out, TRUE);
}

static bool xml_allows(guint64 c)
{
    return c == '\t' || c == '\n' || c == '\r' || (c >= 0x20 && c <= 0xD7FF) ||
           (c >= 0xE000 && c <= 0xFFFD) || (c >= 0x10000 && c <= 0x10FFFF);
}

/* The length of what starts at `at`, and whether it has to be spelt out as `code`. */
static size_t inspect(const Scrubber *scrubber, const char *at, const char *end, guint64 *code,
                      bool *forbidden)
{
    *code = (unsigned char)*at;
    *forbidden = !xml_allows(*code);
    if (at[0] == '&' && at[1] == '#') {
        bool hex = at[2] == 'x';
        char *after = NULL;
        if (g_ascii_isxdigit(at[2 + hex]))
            *code = g_ascii_strtoull(at + 2 + hex, &after, hex ? 16 : 10);
        *forbidden = after && *after == ';' && !xml_allows(*code);
        return *forbidden ? (size_t)(after + 1 - at) : 1;
    }
    if (*code < 0x80 || !scrubber->is_utf8)
        return 1;
    gunichar c = g_utf8_get_char_validated(at, end - at);
    *forbidden = !xml_allows(c);
    if (c >= (gunichar)-2)
        return 1;
    *code = c;
    return (size_t)(g_utf8_next_char(at) - at);
}

void scrubber_feed(Scrubber *scrubber, const char *block, size_t length)
{
    GString *in = g_string_append_len(scrubber->held, block, (gssize)length);
    const char *end = in->str + in->len;
    const char *stop = length ? end - MIN(in->len, LONGEST_REFERENCE) : end;
    const char *copied = in->str, *at = in->str;
    g_string_truncate(scrubber->out, 0);
    while (at < stop) {
        if ((signed char)*at >= 0x20 && *at != '&') {
            at++;
            continue;
        }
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
    g_string_append_len(scrubber->out, copied, at - copied);
    g_string_erase(in, 0, at - in->str);
}
