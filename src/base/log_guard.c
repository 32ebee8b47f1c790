#include "base/log_guard.h"

/* The runner's comparisons follow the locale, and may pass over what has no width. */
static bool is_ignorable(gunichar c)
{
    return g_unichar_iscntrl(c) ||
           (c > 0x7F && (g_unichar_iszerowidth(c) || g_unichar_type(c) == G_UNICODE_FORMAT));
}

static bool completes_command(LogGuard *guard, gunichar c)
{
    if (c == '\n' || c == '\r')
        *guard = (LogGuard){.spelling = guard->spelling};
    if (is_ignorable(c))
        return false;
    bool completes_hashes = c == '[' && guard->hashes >= 2;
    bool completes_colons = c == ':' && !guard->past_start && guard->colons;
    guard->hashes = c == '#' ? guard->hashes + 1 : 0;
    if (!guard->past_start)
        guard->past_start = guard->colons || (c != ':' && !g_unichar_isspace(c));
    if (c == ':')
        guard->colons++;
    return completes_hashes || completes_colons;
}

char *log_guard_pass(LogGuard *guard, const char *text)
{
    GString *out = g_string_sized_new(strlen(text));
    const char *rest = text;
    for (; *text; text = g_utf8_next_char(text)) {
        if (!completes_command(guard, g_utf8_get_char(text)))
            continue;
        g_string_append_len(out, rest, text - rest);
        rest = text + 1;
        switch (guard->spelling) {
        case SPELL_FOR_PEOPLE: g_string_append_printf(out, "\\%c", *text); break;
        case SPELL_FOR_JSON: g_string_append_printf(out, "\\u%04x", *text); break;
        case SPELL_FOR_XML: g_string_append_printf(out, "&#%d;", *text); break;
        }
    }
    return g_string_free(g_string_append(out, rest), FALSE);
}

bool log_guard_objects(const char *text)
{
    LogGuard guard = {0};
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        if (completes_command(&guard, g_utf8_get_char(at)))
            return true;
    return false;
}
