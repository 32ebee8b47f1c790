/* Regexes that users write, compiled and run with a bound on backtracking. */
#pragma once

#include <glib.h>

typedef enum { REGEX_NO_MATCH, REGEX_MATCH, REGEX_GAVE_UP } RegexOutcome;

/* Compiles PCRE for composed text. The error quotes `text`. */
GRegex *regex_compile(const char *text, GRegexCompileFlags flags, GError **error);
const char *regex_text(const GRegex *regex);

/* Searches UTF-8 `text` from the byte `start` on, with a regex from regex_compile(). `length` is -1 if the
 * text ends with NUL. `captures` may be NULL; else the caller frees it, whatever the outcome. */
RegexOutcome regex_search(const GRegex *regex, const char *text, gssize length, int start,
                          GMatchInfo **captures);
/* Follows all the ways through the regex at once. That is slower as a rule, but does not backtrack. Only for
 * a regex that RegexOutline calls a chain. */
RegexOutcome regex_search_broadly(const GRegex *regex, const char *text);
