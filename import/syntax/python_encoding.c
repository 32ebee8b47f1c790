#include "import/syntax/python_encoding.h"

#include "base/splice.h"
#include "base/text.h"

#include <errno.h>

#define NO_CONVERTER ((GIConv)(-1)) /* NOLINT(performance-no-int-to-ptr) */

/* PEP 263: a comment on the first line, or on the second if the first has no code. */
static char *find_declared_name(const char *text)
{
    size_t length = span_whole_line(text, span_whole_line(text, 0).end).end;
    if (!g_strstr_len(text, (gssize)length, "coding"))
        return NULL;
    g_autoptr(GRegex) regex = g_regex_new(
        "\\A(?:[ \\t\\f]*(?:#[^\\r\\n]*)?(?:\\r\\n?|\\n))??[ \\t\\f]*#[^\\r\\n]*?coding[:=][ \\t]*([-\\w.]+)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, NULL))
        return NULL;
    g_autofree char *name = g_match_info_fetch(match, 1);
    return g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
}

char *python_find_encoding(const char *text)
{
    /* iconv's own Shift JIS has a yen sign for the backslash. */
    static const struct {
        const char *regex, *replacement;
    } spellings[] = {
        {"^(latin-1|iso-latin-1|iso-?8859-1|latin)(-.*)?$", "iso-8859-1"},
        {"^latin-(\\d+)$", "latin\\1"},
        {"^(shift-?jis|s-?jis|ms-?kanji)$", "cp932"},
        {"^mac-?roman$", "macintosh"},
    };
    g_autofree char *name = find_declared_name(text);
    if (!name || g_regex_match_simple("^(utf-?8(-.*)?|u8|utf)$", name, 0, 0) || g_str_is_ascii(text))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GRegex) regex = g_regex_new(spellings[i].regex, 0, 0, NULL);
        if (g_regex_match(regex, name, 0, NULL))
            return g_regex_replace(regex, name, -1, 0, spellings[i].replacement, 0, NULL);
    }
    return g_steal_pointer(&name);
}

/* Converts one character, and gives its length in `text`; 0 if it is not valid. */
static size_t convert_character(GIConv converter, const char *text, GString *decoded)
{
    for (size_t length = 1; text[length - 1]; length++) {
        char buffer[32];
        char *in = (char *)text, *out = buffer;
        gsize in_left = length, out_left = sizeof buffer;
        if (g_iconv(converter, &in, &in_left, &out, &out_left) != (gsize)-1) {
            g_string_append_len(decoded, buffer, out - buffer);
            return length;
        }
        if (errno != EINVAL)
            break;
    }
    return 0;
}

char *python_decode(const char *path, const char *text, const char *encoding, GArray *offsets, GError **error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if (converter == NO_CONVERTER) {
        fail_at(error, path, 1, "the encoding '%s' is not known here", encoding);
        return NULL;
    }
    g_autoptr(GString) decoded = g_string_new(NULL);
    size_t at = 0;
    for (size_t length; (length = convert_character(converter, text + at, decoded)); at += length)
        while (offsets->len < decoded->len)
            g_array_append_val(offsets, at);
    g_array_append_val(offsets, at);
    g_iconv_close(converter);
    if (!text[at])
        return g_string_free(g_steal_pointer(&decoded), FALSE);
    fail_at(error, path, text_line_at(text, at), "bad Python: the text is not %s, as its coding line says",
            encoding);
    return NULL;
}
