#include "base/clock.h"

#include <time.h>

static bool parse_iso(const char *text, gint64 *time)
{
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(text, local);
    if (parsed)
        *time = g_date_time_to_unix(parsed) * G_USEC_PER_SEC + g_date_time_get_microsecond(parsed);
    return parsed != NULL;
}

bool clock_parse_day(const char *text, gint64 *time)
{
    g_autofree char *midnight = g_strconcat(text, "T00:00:00", NULL);
    return strlen(text) == strlen("YYYY-MM-DD") && text[4] == '-' && text[7] == '-' &&
           parse_iso(midnight, time);
}

bool clock_parse(const char *text, gint64 *time)
{
    static const char *const utc_forms[] = {"%a, %d %b %Y %H:%M:%S GMT", "%Y-%m-%dT%H:%M:%S UTC"};
    if (*text == '@') {
        char *end;
        *time = clock_from_seconds(g_ascii_strtod(text + 1, &end));
        return *time && !*end;
    }
    g_autofree char *with_seconds = g_strconcat(text, ":00", NULL);
    if (clock_parse_day(text, time) || parse_iso(text, time) || parse_iso(with_seconds, time))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(utc_forms); i++) {
        struct tm fields = {0};
        const char *end = strptime(text, utc_forms[i], &fields);
        if (end && !*end) {
            *time = (gint64)timegm(&fields) * G_USEC_PER_SEC;
            return true;
        }
    }
    return false;
}

char *clock_format(gint64 time)
{
    g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);
    return utc ? g_date_time_format(utc, "%Y-%m-%dT%H:%M:%SZ") : g_strdup("unknown");
}

char *clock_format_day(gint64 time)
{
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local(time / G_USEC_PER_SEC);
    return local ? g_date_time_format(local, "%Y-%m-%d") : g_strdup("unknown");
}

gint64 clock_from_seconds(double seconds)
{
    const double year = 365.25 * 24 * 3600;
    bool is_plausible = seconds > year && seconds < 8000 * year;
    if (!is_plausible)
        return 0;
    return (gint64)(seconds * G_USEC_PER_SEC);
}

double clock_parse_span(const char *text)
{
    static const double seconds_in_unit[] = {60 * 60, 60, 1};
    g_autoptr(GRegex) regex = g_regex_new(
        "^(?:(\\d{1,6}(?:\\.\\d+)?) ?h ?)?(?:((?1)) ?m(?:in)? ?)?(?:((?1)) ?s?)?$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, text, 0, &match))
        return 0;
    double seconds = 0;
    for (int unit = 0; unit < (int)G_N_ELEMENTS(seconds_in_unit); unit++) {
        g_autofree char *amount = g_match_info_fetch(match, unit + 1);
        seconds += amount ? g_ascii_strtod(amount, NULL) * seconds_in_unit[unit] : 0;
    }
    return seconds;
}
