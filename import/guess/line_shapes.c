#include "import/guess/line_shapes.h"

#include "base/text.h"
#include "import/generic/line_oddities.h"

#define TEST "(?<test>[^\\s\\[,;]+?(?:\\[.*?\\])?)"
#define STATUS "(?<expect>" STATUS_WORDS ")"
#define WHOLE_LINE "^(?<test>.+)$"

typedef struct {
    const char *pattern;
    const char *example;
} LineShape;

/* Of two that fit as many lines, the first is taken. */
static const LineShape shapes_with_status[] = {
    {"^" TEST " +" STATUS "(?: *\\((?<reason>.*)\\))?$", "test SKIP (reason)"},
    {"^" TEST "[\\s,;:]+" STATUS "(?:[\\s,;:]+(?<reason>.+))?$", "test, status, reason"},
    {"^" STATUS "[\\s,;:]+" TEST "(?:[\\s,;]+(?<reason>.+))?$", "status, test, reason"},
};
static const LineShape shape_with_reason = {"^" TEST "(?:(?::? +(?:- +)?|[\\t,;]\\s*)(?<reason>.+))?$",
                                            "test, reason; a reason limits nothing"};
static const LineShape whole_line = {WHOLE_LINE, "one test"};

static const char *find_comment_start(char **lines)
{
    for (; *lines; lines++)
        if (g_str_has_prefix(*lines, "// "))
            return "//";
    return "#";
}

/* Lends those that say something, cut before their comments. */
static GPtrArray *strip_lines(char **lines, const char *comment)
{
    g_autofree char *after_blank = g_strconcat(" ", comment, " ", NULL);
    GPtrArray *stripped = g_ptr_array_new();
    for (; *lines; lines++) {
        char *remark = strstr(*lines, after_blank);
        if (remark)
            *remark = '\0';
        char *line = g_strstrip(*lines);
        if (*line && !g_str_has_prefix(line, comment))
            g_ptr_array_add(stripped, line);
    }
    return stripped;
}

/* The traits of the tests in the lines that the pattern matches. */
static StringTraits read_tests(const GPtrArray *lines, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    StringTraits traits = {0};
    for (guint i = 0; i < lines->len; i++) {
        g_autoptr(GMatchInfo) found = NULL;
        if (!g_regex_match(regex, lines->pdata[i], 0, &found))
            continue;
        g_autofree char *test = g_match_info_fetch_named(found, "test");
        string_traits_add(&traits, test);
    }
    return traits;
}

static bool have_mostly_tails(const GPtrArray *lines)
{
    guint count = 0;
    for (guint i = 0; i < lines->len; i++)
        count += line_find_tail(lines->pdata[i]) != NULL;
    return 2 * count > lines->len;
}

static const LineShape *find_shape(const GPtrArray *lines)
{
    const LineShape *best = NULL;
    guint most = lines->len / 2;
    for (size_t i = 0; i < G_N_ELEMENTS(shapes_with_status); i++) {
        guint count = read_tests(lines, shapes_with_status[i].pattern).total;
        if (count > most) {
            best = &shapes_with_status[i];
            most = count;
        }
    }
    if (best)
        return best;
    return have_mostly_tails(lines) ? &shape_with_reason : &whole_line;
}

static bool has_syntax_of_lines(const GPtrArray *lines)
{
    const char *own_syntax =
        "^(?<test>.+)(?:@regexp|,(?:Fail|Crash|Timeout|Missing|ExpectedFail|Skip|Flake))$";
    return read_tests(lines, own_syntax).total > 0;
}

static bool are_mostly_expectations(const GPtrArray *lines)
{
    return 2 * read_tests(lines, "(?<test>\\S+) +\\[ [A-Z][A-Za-z ]+ \\]$").total > lines->len;
}

static ListGuess *guess_expectations(void)
{
    ListGuess *guess = list_guess_new("chromium");
    list_guess_add(
        guess,
        "# A line is taken as: bug [ tags ] test [ Result ]. Of those that fit a test, the longest wins.");
    list_guess_add_caution(guess);
    return guess;
}

static ListGuess *guess_lines(const char *path)
{
    ListGuess *guess = list_guess_new("lines");
    list_guess_add(guess,
                   "# Each line is taken as a whole name. If the harness looks for it within names, write");
    list_guess_add(guess, "# format: pattern, pattern: '" WHOLE_LINE "' and matches: substring.");
    list_guess_add_expect(guess, path);
    return guess;
}

ListGuess *line_shapes_guess(const char *path, const char *text)
{
    g_auto(GStrv) all_lines = text_lines(text);
    const char *comment = find_comment_start(all_lines);
    g_autoptr(GPtrArray) lines = strip_lines(all_lines, comment);
    if (has_syntax_of_lines(lines))
        return list_guess_new("lines");
    if (are_mostly_expectations(lines))
        return guess_expectations();
    const LineShape *shape = find_shape(lines);
    StringTraits traits = read_tests(lines, shape->pattern);
    if (lines->len && !string_traits_mostly(&traits, TRAIT_NAME))
        return NULL;
    bool has_whole_names = string_traits_matching(&traits) == MATCHES_EXACT &&
                           string_traits_against(&traits) != AGAINST_MODULE &&
                           string_traits_against(&traits) != AGAINST_METHOD;
    if (shape == &whole_line && has_whole_names && g_str_equal(comment, "#"))
        return guess_lines(path);
    ListGuess *guess = list_guess_new("pattern");
    list_guess_add(guess, "# A line is taken as: %s", shape->example);
    list_guess_add(guess, "pattern: '%s'", shape->pattern);
    if (!g_str_equal(comment, "#"))
        list_guess_add(guess, "comment: '%s'", comment);
    if (!strstr(shape->pattern, "<expect>"))
        list_guess_add_expect(guess, path);
    list_guess_add_matching(guess, &traits);
    return guess;
}
