#include "import/generic/line_oddities.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Names that cannot hold a blank outside their parameters. */
#define PYTHON_NAME "(?:[^\\[]*?\\.py::[^\\s\\[,;#]++|test_\\w*+)"
#define PYTHON_FILE "\\S+/\\S+\\.py"
#define LIT_NAME ".+ :: \\S+\\.\\w+"

#define PARAMETERS "(?:\\[[^][]*\\])?"

/* A word that prose would not have. It may still start a longer name: jest joins `describe` and `it`. */
#define CODE_WORD "(?=\\S*(?:[_./]|::)|[Tt]est[A-Z])[\\w./:-]++" PARAMETERS

#define BALANCED_BRACKETS "(\\[(?:[^][]++|(?-1))*+\\])"
#define STATUS "(?:X?Fail(?:ed|ure)?|Skip(?:ped)?|Crash|Timeout|Flak[ey]|Pass(?:ed)?)\\b"
#define LOUD_STATUS "(?:X?FAIL(?:ED)?|SKIP(?:PED)?|CRASH|TIMEOUT|FLAKY|PASS(?:ED)?)\\b"
#define FAILURE "(?:[\\w.]*(?:Error|Exception)\\b|Failed:|assert )"
#define REMARK "(?://|\\(?https?://|\\((?i:bug|issue|see|flaky)\\b|\\(#\\d)"

/* Whether the line has nothing that an oddity needs. Trying their regexes took most of a list's load. */
static bool is_plain(const char *line)
{
    size_t length = strspn(line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-./:[]()=+<>");
    return length > 0 && !line[length] && line[0] != '-' && line[length - 1] != '/';
}

const char *line_find_oddity(const char *line)
{
    static const struct {
        const char *regex, *oddity;
    } oddities[] = {
        {"^(?:-|[\"'`]|(?:FAILED|ERROR|XFAIL|SKIPPED) ).*\\.py\\b", "has more than the test's node id"},
        {"^(?:" LOUD_STATUS ":?|-) +(?:" CODE_WORD "$|" LIT_NAME ")", "has text before the test's name"},
        {"^([\"'`])" CODE_WORD "\\1$", "has quotes around the test's name"},
        {"^[^\\[]*[/\\\\]$", "is a folder; list its files"},
        {"(?i)[,;\\t] *(?:fail|crash|timeout|skip|flake)$",
         "has a status that is not written as in 'name,Fail'"},
        {"[^\\P{Cc}\\t]", "holds a control character, such as a terminal's colour code"},
        {"^[^\\[]*[\\p{Cf}\\x{A0}]|[\\p{Cf}\\x{A0}]$", "holds an invisible character or a no-break space"},
    };
    static GRegex *compiled[G_N_ELEMENTS(oddities)];
    if (is_plain(line))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(oddities); i++) {
        if (!compiled[i])
            compiled[i] = g_regex_new(oddities[i].regex, 0, 0, NULL);
        if (g_regex_match(compiled[i], line, 0, NULL))
            return oddities[i].oddity;
    }
    return NULL;
}

const char *line_find_tail(const char *line)
{
    /* Each matches a name, and looks ahead at what follows it. The freer the name, the surer that must be. */
    static const char *const names[] = {
        "^" PYTHON_NAME "(?=[\\s,;#])",
        "^" PYTHON_NAME BALANCED_BRACKETS "(?= - " FAILURE ")",
        "^" PYTHON_NAME "\\[.*\\](?=[\\s,;#][^]]*$)",
        "^" PYTHON_FILE "(?=[\\s,;])",
        "^" LIT_NAME "(?=[\\s,;](?!.*\\.\\w+$))",
        "^" CODE_WORD "(?=,\\S|;|\\s+(?:" REMARK "|- " FAILURE "|(?i:" STATUS ")$))",
        "^[^\\s\\[]+" PARAMETERS "(?=(?:,|\\s+(?:[-:=\\[(] *)?)(?:" STATUS "|" LOUD_STATUS
        ")(?: *[^\\w ]|$))",
        "^[^\\[]+?(?=\\t| +(?:SKIP|XFAIL) \\(| - " FAILURE ": )",
        "^.+?(?=,+$)",
    };
    static GRegex *compiled[G_N_ELEMENTS(names)];
    if (!strpbrk(line, " \t,;#"))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (!compiled[i])
            compiled[i] = g_regex_new(names[i], 0, 0, NULL);
        g_autoptr(GMatchInfo) found = NULL;
        int end;
        if (g_regex_match(compiled[i], line, 0, &found) && g_match_info_fetch_pos(found, 0, NULL, &end))
            return line + end;
    }
    return NULL;
}
