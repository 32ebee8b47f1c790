#include "model/match/bounded_regex.h"

#include "base/error.h"
#include "base/text.h"
#include "model/match/normal_form.h"

#define BACKTRACK_LIMIT "(*LIMIT_MATCH=1000000)"

enum { LONGEST_BROAD_SEARCH = 4096 };

GRegex *regex_compile(const char *text, GRegexCompileFlags flags, GError **error)
{
    if (strstr(text, "(*LIMIT_MATCH=")) {
        error_set(error, "bad regex '%s': it may not change the limit on regex work", text);
        return NULL;
    }
    g_autofree char *composed = normal_form_composed(text);
    g_autofree char *limited = g_strconcat(BACKTRACK_LIMIT, text_or(composed, text), NULL);
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(limited, flags, 0, &cause);
    if (!regex) {
        const char *last_part = g_strrstr(cause->message, ": ");
        error_set(error, "bad regex '%s': %s", text, last_part ? last_part + 2 : cause->message);
    }
    return regex;
}

const char *regex_text(const GRegex *regex)
{
    return g_regex_get_pattern(regex) + strlen(BACKTRACK_LIMIT);
}

RegexOutcome regex_search(const GRegex *regex, const char *text, gssize length, int start,
                          GMatchInfo **captures)
{
    g_autoptr(GError) gave_up = NULL;
    if (g_regex_match_full(regex, text, length, start, 0, captures, &gave_up))
        return REGEX_MATCH;
    return gave_up ? REGEX_GAVE_UP : REGEX_NO_MATCH;
}

RegexOutcome regex_search_broadly(const GRegex *regex, const char *text)
{
    if (strlen(text) > LONGEST_BROAD_SEARCH)
        return regex_search(regex, text, -1, 0, NULL);
    g_autoptr(GError) gave_up = NULL;
    if (g_regex_match_all_full(regex, text, -1, 0, 0, NULL, &gave_up))
        return REGEX_MATCH;
    return gave_up ? REGEX_GAVE_UP : REGEX_NO_MATCH;
}
