#include "import/generic/lines.h"

#include "base/comment_text.h"
#include "base/listing.h"
#include "base/text.h"
#include "import/common/account.h"
#include "import/generic/line_oddities.h"
#include "import/generic/line_spelling.h"
#include "model/match/normal_form.h"

#define REGEXP_OPEN "[r\""
#define REGEXP_CLOSE "\"]@regexp"

enum { MASKS_NOTHING = -1 };

static const struct {
    const char *suffix;
    int expect;
} statuses[] = {
    {",Fail", EXPECT_XFAIL},
    {",Crash", EXPECT_XFAIL},
    {",Timeout", EXPECT_XFAIL},
    {",Missing", EXPECT_XFAIL},
    {",ExpectedFail", EXPECT_XFAIL},
    {",Skip", EXPECT_SKIP},
    {",Flake", EXPECT_FLAKY},
    {",KnownFlake", EXPECT_FLAKY},
    {",Pass", MASKS_NOTHING},
    {",UnexpectedPass", MASKS_NOTHING},
    {",Warn", MASKS_NOTHING},
    {",UnexpectedImprovement(Pass)", MASKS_NOTHING},
    {"", EXPECT_SKIP},
};

/* A `#` after a blank starts a comment, unless it is among a test's parameters. */
static size_t length_before_comment(const char *line)
{
    size_t length = 0;
    for (int depth = 0; line[length]; length++) {
        if (line[length] == '#' && (!length || (depth <= 0 && g_ascii_isspace(line[length - 1]))))
            break;
        depth += (line[length] == '[') - (line[length] == ']');
    }
    while (length && g_ascii_isspace(line[length - 1]))
        length--;
    return length;
}

static Listing list_lines(const char *text)
{
    Listing listing = listing_of_lines("#");
    for (size_t at = (size_t)(text_skip_bom(text) - text); text[at]; at = span_whole_line(text, at).end) {
        size_t start = at + strspn(text + at, " \t");
        g_autofree char *line = span_text(text, (Span){start, span_line(text, at).end});
        size_t length = length_before_comment(line);
        if (length)
            listing_add(&listing, (Span){start, start + length}, false);
    }
    return listing;
}

/* Cuts the status off `line`, and returns its index. */
static size_t take_status(char *line)
{
    size_t i = 0;
    while (!g_str_has_suffix(line, statuses[i].suffix))
        i++;
    line[strlen(line) - strlen(statuses[i].suffix)] = '\0';
    g_strchomp(line);
    return i;
}

static const char *key_of_parsed(const TestName *parsed)
{
    return *parsed->suite ? "test" : "name";
}

static const char *key_of(const char *test)
{
    g_auto(TestName) parsed = test_name_parse(test);
    return key_of_parsed(&parsed);
}

/* pytest-skip matches its regex against the parameters alone, so the anchors must mean their brackets. */
static char *regex_over_parameters(const char *test, const char *regex)
{
    g_autofree char *literal = g_regex_escape_string(test, -1);
    GString *whole = g_string_new(NULL);
    g_string_printf(whole, "^%s\\[(?:", literal);
    const char *class_start = NULL;
    for (const char *at = regex; *at; at++) {
        bool is_escape = *at == '\\' && at[1];
        if (!class_start && (is_escape ? at[1] == 'Z' : *at == '$'))
            g_string_append(whole, "(?=\\]$)");
        else if (!class_start && (is_escape ? at[1] == 'A' : *at == '^'))
            g_string_append_printf(whole, "(?<=^%s\\[)", literal);
        else
            g_string_append_len(whole, at, 1 + is_escape);
        if (*at == '[' && !class_start)
            class_start = at + 1 + (at[1] == '^');
        else if (*at == ']' && at != class_start)
            class_start = NULL;
        at += is_escape;
    }
    return g_string_free(g_string_append(whole, ").*\\]$"), FALSE);
}

static bool select_by_regex(Selector *match, const char *line, GError **error)
{
    g_autofree char *test = g_strndup(line, strlen(line) - strlen(REGEXP_CLOSE));
    char *open = g_strrstr(test, REGEXP_OPEN);
    *open = '\0';
    const char *regex = open + strlen(REGEXP_OPEN);
    g_autoptr(Pattern) alone = pattern_new(PATTERN_REGEX, regex, error);
    g_autofree char *id = test_id_parse(test);
    g_autofree char *whole = regex_over_parameters(id, regex);
    return alone && selector_add(match, key_of(test), PATTERN_REGEX, whole, error) &&
           (pattern_matches(alone, "", "") != TRUTH_TRUE ||
            selector_add(match, key_of(test), PATTERN_EXACT, test, error));
}

static void add_glob(Selector *match, const char *key, const char *start, const char *end)
{
    g_autofree char *glob = g_strconcat(start, end, NULL);
    selector_add(match, key, PATTERN_GLOB, glob, NULL);
}

/* googletest and unittest print Suite.name, which a result file splits in two. */
static void select_dotted(Selector *match, const char *test)
{
    const char *dot = strrchr(test, '.');
    g_autofree char *split = g_strdup_printf("%.*s::%s", (int)(dot - test), test, dot + 1);
    selector_add(match, "test", PATTERN_EXACT, split, NULL);
    selector_add(match, "test", PATTERN_EXACT, test, NULL);
    add_glob(match, "test", "*::", test);
}

/* A node id may name a file or a class. */
static void select_members(Selector *match, const char *node_id)
{
    g_autofree char *member = g_strconcat(node_id, "::member", NULL);
    g_auto(TestName) parsed = test_name_from_node_id(member);
    add_glob(match, "test", parsed.suite, "::*");
    add_glob(match, "test", parsed.suite, ".*");
}

void line_select_test(Selector *match, const char *test)
{
    static GRegex *dotted;
    if (!dotted)
        dotted = g_regex_new("^[\\w\\pM/]+\\.[\\w\\pM/]+$|^[\\w\\pM.]+\\.test[\\w\\pM]*$", 0, 0, NULL);
    g_auto(TestName) parsed = test_name_parse(test);
    if (!*parsed.suite && g_str_has_suffix(test, ".py")) {
        selector_add(match, "test", PATTERN_EXACT, test, NULL);
        select_members(match, test);
    } else if (!strchr(test, ':') && g_regex_match(dotted, test, 0, NULL)) {
        select_dotted(match, test);
    } else {
        const char *key = key_of_parsed(&parsed);
        selector_add(match, key, PATTERN_EXACT, test, NULL);
        if (!strchr(test, '['))
            add_glob(match, key, test, "[*]");
        if (!strchr(test, '[') && test_is_node_id(test) && !g_str_has_prefix(parsed.name, "test"))
            select_members(match, test);
    }
}

static bool has_parameter_regex(const char *line)
{
    const char *open = strstr(line, REGEXP_OPEN);
    return open && open > line && g_str_has_suffix(open + strlen(REGEXP_OPEN), REGEXP_CLOSE);
}

/* Read as a name, a pattern would match nothing and so look dead. */
bool line_is_pattern(const char *line)
{
    return strcspn(line, "*") < strcspn(line, "[") || *line == '^' || g_str_has_suffix(line, "$") ||
           g_str_has_suffix(line, ".*") || g_str_has_suffix(line, "@regexp");
}

/* A status tells where the name ends, whatever the name looks like. */
static const char *find_tail(const char *name, const char *status)
{
    return *status || has_parameter_regex(name) ? NULL : line_find_tail(name);
}

static bool load_line(const Include *include, Entry *taken, char *line, Registry *registry, GError **error)
{
    g_autoptr(Entry) entry = taken;
    size_t status = take_status(line);
    if (statuses[status].expect == MASKS_NOTHING || !*line) {
        import_pass_over(registry, entry->source.file, entry->source.line,
                         "'%s%s' is not a test that fails or is skipped", line, statuses[status].suffix);
        return true;
    }
    const char *oddity = line_find_oddity(line);
    if (oddity) {
        import_pass_over(registry, entry->source.file, entry->source.line, "'%s' %s", line, oddity);
        return true;
    }
    const char *tail = find_tail(line, statuses[status].suffix);
    if (tail) {
        import_pass_over(registry, entry->source.file, entry->source.line,
                         "'%s' has '%s' after the test's name; put ' #' before that, or end the line with "
                         "',Skip' or ',Fail' if it is all one name",
                         line, tail);
        return true;
    }
    entry->expect = (Expect)statuses[status].expect;
    if (has_parameter_regex(line)) {
        if (!select_by_regex(entry->match, line, error))
            return fail_in(error, entry->source.file, entry->source.line);
    } else if (line_is_pattern(line)) {
        import_pass_over(registry, entry->source.file, entry->source.line,
                         "'%s' looks like a pattern, but is not TEST" REGEXP_OPEN "REGEX" REGEXP_CLOSE, line);
        return true;
    } else {
        line_select_test(entry->match, line);
    }
    return import_add_entry(include, registry, g_steal_pointer(&entry), error);
}

static bool load(const Include *include, const char *text, Registry *registry, GError **error)
{
    g_auto(Listing) listing = list_lines(text);
    g_autoptr(GPtrArray) reasons = listing_reasons(&listing, text);
    g_autofree char *file_name = g_path_get_basename(include->path);
    unsigned number = 1;
    size_t counted = 0;
    for (guint i = 0; i < listing.items->len; i++) {
        Span span = g_array_index(listing.items, ListingItem, i).span;
        for (; span_whole_line(text, counted).end <= span.start; number++)
            counted = span_whole_line(text, counted).end;
        Entry *entry = entry_new(EXPECT_SKIP, include->path, number);
        entry->source.offset = span.start;
        entry->notes.reason =
            reasons->pdata[i] ? g_strdup(reasons->pdata[i]) : g_strconcat("listed in ", file_name, NULL);
        comment_text_add(&entry->notes.comments, reasons->pdata[i]);
        comment_text_add_above(&entry->notes.comments, text, 0, span.start);
        g_autofree char *line = span_text(text, span);
        if (!load_line(include, entry, line, registry, error))
            return false;
    }
    return true;
}

/* Whether the line would be read as just this name and status. */
static bool reads_back(const char *name, const char *status)
{
    g_autofree char *line = g_strconcat(name, status, NULL);
    if (g_regex_match_simple("^\\s|\\R", line, 0, 0) || length_before_comment(line) != strlen(line))
        return false;
    take_status(line);
    return g_str_equal(line, name) && !line_find_oddity(name) && !find_tail(name, status) &&
           !line_is_pattern(name);
}

/* The line for one parameter set of `test`; NULL if the point is not one, or would not read back. */
static char *line_of_point(const char *test, const char *status, const Point *point)
{
    g_auto(TestName) parsed = test_name_parse(test);
    const char *name = point->test->name;
    const char *parameters = strchr(name, '[');
    if (!parameters)
        return NULL;
    g_autofree char *function = g_strndup(name, (size_t)(parameters - name));
    if (!normal_form_is_same("name", function, parsed.name))
        return NULL;
    g_autofree char *line = g_strconcat(test, parameters, NULL);
    return reads_back(line, status) ? g_steal_pointer(&line) : NULL;
}

static void narrow(Edit *change, Span span, Splices *splices)
{
    g_autofree char *test = span_text(splices->text, span);
    const char *status = statuses[take_status(test)].suffix;
    if (has_parameter_regex(test))
        *strstr(test, REGEXP_OPEN) = '\0';
    g_autoptr(GPtrArray) freed = points_values(change->narrowing.freed, "name");
    g_autoptr(GHashTable) written = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *indent = span_indent(splices->text, span.start);
    g_autofree char *comment =
        span_text(splices->text, (Span){span.end, span_line(splices->text, span.end).end});
    g_autofree char *between = g_strconcat(comment, "\n", indent, NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < change->narrowing.kept->len && !change->refusal; i++) {
        const Point *point = change->narrowing.kept->pdata[i];
        g_autofree char *line = line_of_point(test, status, point);
        if (texts_sorted_have(freed, point->test->name))
            edit_refuse(change, "a line cannot free '%s' in only some configs or suites", point->test->name);
        else if (!line)
            edit_refuse(change, "a line can only be narrowed to parameters of its test");
        else if (g_hash_table_add(written, (char *)point->test->name))
            g_string_append_printf(lines, "%s%s%s", lines->len ? between : "", line, status);
    }
    if (!change->refusal && change->narrowing.spares_unseen)
        edit_refuse(change, "the parameters that must stay are known only from a complete run");
    if (!change->refusal)
        splices_replace(splices, span, lines->str);
}

static void demote(Edit *change, Span span, Splices *splices)
{
    g_autofree char *line = span_text(splices->text, span);
    if (g_str_has_suffix(line, ",Skip"))
        splices_replace(splices, (Span){span.end - strlen(",Skip"), span.end}, ",Fail");
    else
        edit_refuse(change, "the whole list is skipped: move the line to a list of expected failures");
}

static bool edit(G_GNUC_UNUSED const char *path, const GPtrArray *edits, Splices *splices,
                 G_GNUC_UNUSED GError **error)
{
    g_auto(Listing) listing = list_lines(splices->text);
    for (guint i = 0; i < listing.items->len; i++) {
        ListingItem *item = &g_array_index(listing.items, ListingItem, i);
        Edit *change = edits_find(edits, item->span.start);
        item->goes = change && (change->kind == EDIT_REMOVE ||
                                (change->kind == EDIT_NARROW && !change->narrowing.kept->len &&
                                 !change->narrowing.spares_unseen));
        if (change && change->kind == EDIT_NARROW && !item->goes)
            narrow(change, item->span, splices);
        if (change && change->kind == EDIT_DEMOTE)
            demote(change, item->span, splices);
    }
    listing_edit(&listing, NULL, splices);
    return true;
}

/* What a new line is modelled on. */
typedef struct {
    GPtrArray *names;
    const char *status; /* one that expects a failure, if a line has such; else the last; "" for none */
    Expect expect;      /* of that status */
} LineStyle;

static LineStyle find_style(const Listing *listing, const char *text)
{
    LineStyle style = {.names = g_ptr_array_new_with_free_func(g_free), .status = "", .expect = EXPECT_SKIP};
    for (guint i = 0; i < listing->items->len; i++) {
        char *line = span_text(text, g_array_index(listing->items, ListingItem, i).span);
        size_t status = take_status(line);
        g_ptr_array_add(style.names, line);
        if (!*statuses[status].suffix || statuses[status].expect == MASKS_NOTHING ||
            style.expect == EXPECT_XFAIL)
            continue;
        style.status = statuses[status].suffix;
        style.expect = (Expect)statuses[status].expect;
    }
    return style;
}

static const char *status_for(const FailedTest *test, const LineStyle *style)
{
    if (style->expect != EXPECT_XFAIL)
        return style->status;
    return test->crashes ? ",Crash" : ",Fail";
}

static bool add(ListAddition *addition, Splices *splices, G_GNUC_UNUSED GError **error)
{
    g_auto(Listing) listing = list_lines(splices->text);
    LineStyle style = find_style(&listing, splices->text);
    g_autoptr(GPtrArray) names = style.names;
    LineSpellings spellings = line_spellings_of(names);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (guint i = 0; i < addition->tests->len; i++) {
        FailedTest *test = addition->tests->pdata[i];
        const char *status = status_for(test, &style);
        g_autofree char *name = line_spell(test->point->test, spellings, names, addition);
        if (!name)
            failed_test_refuse(test, "the list holds node ids, and this test's file is not found; record the "
                                     "run with the plugin's --unskip-results");
        else if (!reads_back(name, status))
            failed_test_refuse(test, "a line cannot hold this name; add it to the registry with --into %s",
                               addition->registry_path);
        else if (test->crashes && addition->expect == EXPECT_XFAIL && !*status)
            failed_test_refuse(test,
                               "it takes its runner down, and this list's tests still run; choose a list "
                               "of skips with --into");
        else
            g_ptr_array_add(lines, g_strconcat(name, status, NULL));
    }
    texts_drop_repeats(lines);
    if (lines->len)
        listing_append_group(&listing, addition->reason, (const char *const *)lines->pdata, splices);
    return true;
}

/* No file name tells such a list from any other text, nor whether its tests are skipped or expected to fail.
 */
const ListFormat format_lines = {
    .name = "lines",
    .has_no_harness = true,
    .load = load,
    .edit = edit,
    .add = add,
};
