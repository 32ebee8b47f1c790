#include "model/judge/spelling.h"

#include <stdbool.h>

static char *without_accents(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    g_autofree char *decomposed = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    GString *plain = g_string_new(NULL);
    for (const char *at = decomposed; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!g_unichar_iszerowidth(character))
            g_string_append_unichar(plain,
                                    g_unichar_isalnum(character) || character < 0x80 ? character : ' ');
    }
    return g_string_free(plain, FALSE);
}

static bool is_in_word(char byte)
{
    return g_ascii_isalnum(byte) || (guchar)byte >= 0x80;
}

void spelling_of_name(GString *out, const char *name)
{
    g_autofree char *plain = g_str_is_ascii(name) ? NULL : without_accents(name);
    const char *text = plain ? plain : name;
    char *end = g_string_set_size(out, strlen(text))->str;
    size_t gap = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && g_str_has_prefix(at, ".py") && !is_in_word(at[strlen(".py")])) {
            at += strlen("py");
        } else if (!is_in_word(*at)) {
            gap++;
        } else {
            /* test[-1] is another test than test[1]. */
            bool is_negative = gap > 1 && at[-1] == '-' && g_ascii_isdigit(*at);
            if (gap && end > out->str)
                *end++ = is_negative ? '-' : '_';
            *end++ = g_ascii_tolower(*at);
            gap = 0;
        }
    }
    g_string_truncate(out, (gsize)(end - out->str));
}

void spelling_of_value(GString *out, const char *value)
{
    spelling_of_name(out, value);
    bool is_number = !out->str[strspn(out->str, G_CSET_DIGITS "_")];
    if (!is_number) {
        g_string_replace(out, "_", "", 0);
        return;
    }
    while (g_str_has_suffix(out->str, "_0"))
        g_string_truncate(out, out->len - strlen("_0"));
    if (*value == '-')
        g_string_prepend_c(out, '-');
}
