#include "import/described/test_selector.h"

#include "base/text.h"
#include "import/generic/line_oddities.h"
#include "import/generic/lines.h"
#include "model/match/test_forms.h"

static const char *const key_against[] = {
    [AGAINST_ANY] = FORM_ANY,
    [AGAINST_NODE_ID] = FORM_NODE_ID,
    [AGAINST_NAME] = "name",
    [AGAINST_METHOD] = FORM_METHOD,
    [AGAINST_MODULE] = FORM_MODULE,
    [AGAINST_DOTTED] = FORM_DOTTED,
    [AGAINST_PARAMETER] = FORM_PARAMETER,
    [AGAINST_KEYWORD] = FORM_KEYWORD,
};

static const char *wildcards_of(Matching matches)
{
    return matches == MATCHES_STARS ? "*" : "*?";
}

size_t glob_start_length(Matching matches, const char *glob)
{
    size_t length = strcspn(glob, wildcards_of(matches));
    while (length && g_str_has_prefix(glob + length - 1, "\\*"))
        length += 1 + strcspn(glob + length + 1, wildcards_of(matches));
    return length;
}

static void append_escaped(GString *regex, const char *text, size_t length)
{
    g_autofree char *escaped = g_regex_escape_string(text, (gint)length);
    g_string_append(regex, escaped);
}

static char *regex_of_glob(Matching matches, const char *glob)
{
    GString *regex = g_string_new("^");
    for (const char *at = glob; *at; at = g_utf8_next_char(at)) {
        if (strchr(wildcards_of(matches), *at)) {
            g_string_append(regex, *at == '*' ? ".*" : ".");
            continue;
        }
        if (g_str_has_prefix(at, "\\*"))
            at++;
        append_escaped(regex, at, (size_t)(g_utf8_next_char(at) - at));
    }
    return g_string_free(g_string_append_c(regex, '$'), FALSE);
}

static void add_glob(Selector *match, const char *key, Matching matches, const char *glob)
{
    bool is_plain = (matches == MATCHES_STARS || !strchr(glob, '?')) && !strstr(glob, "\\*");
    g_autofree char *regex = is_plain ? NULL : regex_of_glob(matches, glob);
    selector_add(match, key, is_plain ? PATTERN_GLOB : PATTERN_REGEX, text_or(regex, glob), NULL);
}

/* A registry's glob cannot hold a star as text. */
static void add_part_of_name(Selector *match, const char *key, Matching matches, const char *text)
{
    bool is_at_start = matches == MATCHES_PREFIX;
    bool is_at_end = matches == MATCHES_SUFFIX;
    if (!strchr(text, '*')) {
        g_autofree char *glob = g_strconcat(is_at_start ? "" : "*", text, is_at_end ? "" : "*", NULL);
        selector_add(match, key, PATTERN_GLOB, glob, NULL);
        return;
    }
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_autofree char *regex = g_strconcat(is_at_start ? "^" : "", escaped, is_at_end ? "$" : "", NULL);
    selector_add(match, key, PATTERN_REGEX, regex, NULL);
}

static bool add_regex(Selector *match, const char *key, Matching matches, const char *text, GError **error)
{
    if (matches == MATCHES_REGEX)
        return selector_add(match, key, PATTERN_REGEX, text, error);
    /* Alone, so that a stray parenthesis cannot pair with those that anchor it. */
    g_autoptr(Pattern) alone = pattern_new(PATTERN_REGEX, text, error);
    g_autofree char *anchored = g_strconcat("^(?:", text, matches == MATCHES_REGEX_WHOLE ? ")$" : ")", NULL);
    return alone && selector_add(match, key, PATTERN_REGEX, anchored, error);
}

static bool is_whole_name(Matching matches, const char *text)
{
    return matches == MATCHES_EXACT || (matching_is_glob(matches) && !strpbrk(text, wildcards_of(matches)));
}

bool select_facet(Selector *match, const char *key, Matching matches, const char *text, GError **error)
{
    if (matching_is_regex(matches))
        return add_regex(match, key, matches, text, error);
    if (is_whole_name(matches, text))
        selector_add(match, key, PATTERN_EXACT, text, NULL);
    else if (matching_is_glob(matches))
        add_glob(match, key, matches, text);
    else
        add_part_of_name(match, key, matches, text);
    return true;
}

/* A suite that is this module, or a class in it. Either name may lack the first folders of the other. */
static char *regex_of_module(const char *module)
{
    g_auto(GStrv) parts = g_strsplit(module, ".", -1);
    GString *regex = g_string_new("(?:.*\\.)?");
    for (char **part = parts; *part; part++) {
        append_escaped(regex, *part, strlen(*part));
        if (part[1]) {
            g_string_prepend(regex, "(?:");
            g_string_append(regex, "\\.)?");
        }
    }
    g_string_prepend_c(regex, '^');
    return g_string_free(g_string_append(regex, "(?:\\.|$)"), FALSE);
}

static void select_method(Selector *match, const char *text, const char *dot)
{
    g_autofree char *class = g_strndup(text, (size_t)(dot - text));
    selector_add(match, "name", PATTERN_EXACT, dot + 1, NULL);
    selector_add(match, "suite", PATTERN_EXACT, class, NULL);
    g_autofree char *in_module = g_strconcat(".", class, NULL);
    add_part_of_name(match, "suite", MATCHES_SUFFIX, in_module);
}

static void select_in_module(Selector *match, const char *text, const char *separator)
{
    g_autofree char *module = g_strndup(text, (size_t)(separator - text));
    g_autofree char *regex = regex_of_module(module);
    selector_add(match, "name", PATTERN_EXACT, separator + strlen("::"), NULL);
    selector_add(match, "suite", PATTERN_REGEX, regex, NULL);
}

/* Any of the dots may be the one after the suite. */
static void select_dotted(Selector *match, const char *text)
{
    selector_add(match, "test", PATTERN_EXACT, text, NULL);
    for (const char *at = text; *at && *at != '['; at++) {
        if (*at != '.')
            continue;
        g_autofree char *id = g_strdup_printf("%.*s::%s", (int)(at - text), text, at + 1);
        selector_add(match, "test", PATTERN_EXACT, id, NULL);
    }
}

/* A whole name becomes one in `test` or `name` where it can, as a near miss is found only among those. */
static bool select_whole_name(Selector *match, Against against, const char *text)
{
    const char *dot = strchr(text, '.');
    const char *separator = strstr(text, "::");
    if (against == AGAINST_ANY)
        line_select_test(match, text);
    else if (against == AGAINST_NODE_ID)
        selector_add(match, "test", PATTERN_EXACT, text, NULL);
    else if (against == AGAINST_METHOD && dot)
        select_method(match, text, dot);
    else if (against == AGAINST_MODULE && separator)
        select_in_module(match, text, separator);
    else if (against == AGAINST_DOTTED)
        select_dotted(match, text);
    else
        return false;
    return true;
}

/* Results do not tell a dot in a folder's name from a slash. NULL if the text has no such dot. */
static char *without_dots_in_folders(const char *text)
{
    g_autofree char *path = g_strndup(text, strcspn(text, ":["));
    const char *last_slash = strrchr(path, '/');
    const char *dot = strchr(path, '.');
    if (!last_slash || !dot || dot > last_slash)
        return NULL;
    char *plain = g_strdup(text);
    for (size_t i = 0; path + i < last_slash; i++)
        if (plain[i] == '.')
            plain[i] = '/';
    return plain;
}

bool select_tests(Selector *match, Matching matches, Against against, const char *text, GError **error)
{
    if (is_whole_name(matches, text) && select_whole_name(match, against, text))
        return true;
    const char *key = key_against[against];
    g_autofree char *lower = against == AGAINST_KEYWORD ? g_utf8_strdown(text, -1) : NULL;
    if (!select_facet(match, key, matches, matching_is_regex(matches) ? text : text_or(lower, text), error))
        return false;
    bool may_be_path = against == AGAINST_NODE_ID || against == AGAINST_ANY;
    g_autofree char *plain =
        may_be_path && !matching_is_regex(matches) ? without_dots_in_folders(text) : NULL;
    return !plain || select_facet(match, key, matches, plain, error);
}

void select_file(Selector *match, const char *path)
{
    const char *start = path;
    while (text_starts_with_any(start, (const char *const[]){"./", "../", "/", NULL}))
        start = strchr(start, '/') + 1;
    g_autofree char *module = g_strdelimit(g_strdup(start), "/\\", '.');
    if (g_str_has_suffix(module, ".py"))
        module[strlen(module) - strlen(".py")] = '\0';
    g_autofree char *regex = regex_of_module(module);
    selector_add(match, "suite", PATTERN_REGEX, regex, NULL);
    /* A file that is run as a script, or that lies outside pytest's root folder, is not in its tests' names.
     */
    selector_add(match, "suite", PATTERN_REGEX, "^(?:__main__)?(?:\\.|$)|^[A-Z]\\w*$", NULL);
}

void select_parameter(Selector *match, const char *parameter)
{
    g_autofree char *escaped = g_regex_escape_string(parameter, -1);
    g_autofree char *regex = g_strconcat("[-[]", escaped, "[-\\] ]", NULL);
    selector_add(match, "name", PATTERN_REGEX, regex, NULL);
}

const char *select_find_oddity(Matching matches, Against against, const char *text)
{
    if (!*text)
        return "is empty";
    if (against == AGAINST_KEYWORD && !matching_is_regex(matches) && strpbrk(text, " ()"))
        return "is an expression for -k, and not one word";
    if (*text == '!' && (matches == MATCHES_PREFIX || matching_is_glob(matches)))
        return "starts with !, which may make an exception to the other entries";
    if (matching_is_regex(matches) && strstr(text, "{,"))
        return "has {,n}, which regex engines read in different ways; write {0,n}";
    if (matches != MATCHES_EXACT || against != AGAINST_ANY)
        return NULL;
    if (line_is_pattern(text))
        return "looks like a pattern; say how the harness uses it with `matches`";
    if (line_find_tail(text))
        return "has text after the test's name; take that with a `pattern`, or say what it names with "
               "`against`";
    return line_find_oddity(text);
}
