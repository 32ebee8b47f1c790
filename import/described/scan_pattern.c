#include "import/described/scan_pattern.h"

#include "base/text.h"
#include "import/described/fields.h"
#include "model/match/bounded_regex.h"

enum { MOST_QUOTED = 100, MOST_LINES_OF_A_MATCH = 64, MOST_LINE_BYTES = 64 * 1024 };

/* What a pattern is tried on: one line, or a few that start with it. */
typedef struct {
    Span span; /* in the file */
    unsigned line;
    const char *text;
} Stretch;

typedef struct {
    ListScan *scan;
    Holder *holder;
    GPtrArray *sites;    /* by part */
    const char *heading; /* the last one that was not understood, or NULL */
    unsigned open_ifs;   /* of a preprocessor */
    GError **error;
} PatternScanner;

static size_t trim_end(const char *text, Span span)
{
    while (span.end > span.start && g_ascii_isspace(text[span.end - 1]))
        span.end--;
    return span.end;
}

/* A comment starts after a blank, and not among a test's parameters or in a reason's parentheses. A bracket
 * that never closes, as at the end of a prefix, hides none. */
static size_t end_before_comment(const char *text, Span line, const char *comment)
{
    int depth = 0;
    size_t before_hidden = line.end;
    for (size_t at = line.start; comment && at < line.end; at++) {
        bool follows_blank = at == line.start || g_ascii_isspace(text[at - 1]);
        if (follows_blank && g_str_has_prefix(text + at, comment)) {
            size_t end = trim_end(text, (Span){line.start, at});
            if (depth <= 0)
                return end;
            before_hidden = MIN(before_hidden, end);
        }
        depth += (text[at] == '[' || text[at] == '(') - (text[at] == ']' || text[at] == ')');
    }
    if (depth > 0)
        return before_hidden;
    return line.end;
}

/* The string's text is all of the stretch, so that anchors hold when it is read again. */
static char *quote_match(const char *text G_GNUC_UNUSED, const ListedString *like, const char *value)
{
    if (!like->text)
        return g_strdup(value);
    size_t match_end = like->match_start + (like->literal.end - like->literal.start);
    size_t rest = strlen(like->text) - MIN(match_end, strlen(like->text));
    if (strlen(value) < like->match_start + rest)
        return NULL;
    return g_strndup(value + like->match_start, strlen(value) - like->match_start - rest);
}

static bool is_separator(const char *text, size_t length)
{
    return strspn(text, " \t,;") >= length;
}

/* Lines end with LF in a stretch's text, whatever the file has. */
static size_t offset_in_file(const ListScan *scan, const Stretch *stretch, size_t offset)
{
    size_t line = stretch->span.start;
    const char *rest = stretch->text;
    for (const char *end; (end = strchr(rest, '\n')) && end < stretch->text + offset; rest = end + 1)
        line = span_whole_line(scan->text, line).end;
    return line + (size_t)(stretch->text + offset - rest);
}

static void add_match(const PatternScanner *scanner, const Site *site, const Stretch *stretch, Span match)
{
    ListScan *scan = scanner->scan;
    Span literal = {offset_in_file(scan, stretch, match.start), offset_in_file(scan, stretch, match.end)};
    ListedString string = {
        .site = site,
        .text = g_string_chunk_insert(scan->texts, stretch->text),
        .match_start = (guint)match.start,
        .literal = literal,
        .line = stretch->line,
        .quote = quote_match,
    };
    if (!site->is_partly_read) {
        const char *rest = stretch->text + match.end;
        Span item = literal;
        item.start += strspn(scan->text + item.start, " \t");
        if (rest[strspn(rest, " \t")] == ',' || rest[strspn(rest, " \t")] == ';')
            item.end += strspn(rest, " \t") + 1;
        string.holder = scanner->holder;
        string.index = scanner->holder->listing.items->len;
        listing_add(&scanner->holder->listing, item, false);
    }
    g_array_append_val(scan->strings, string);
}

/* Only those that start on the stretch's first line. */
static GArray *find_matches(const PatternScanner *scanner, const ListPart *part, const Stretch *stretch)
{
    g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(Span));
    int first_line_end = (int)strcspn(stretch->text, "\n");
    for (int from = 0; from < first_line_end;) {
        g_autoptr(GMatchInfo) found = NULL;
        RegexOutcome outcome = regex_search(part->pattern, stretch->text, -1, from, &found);
        if (outcome == REGEX_GAVE_UP) {
            fail_endless_pattern(scanner->scan, part, stretch->line, scanner->error);
            return NULL;
        }
        int start = 0;
        if (outcome == REGEX_NO_MATCH || !g_match_info_fetch_pos(found, 0, &start, &from) || start == from ||
            start >= first_line_end)
            break;
        Span match = {(size_t)start, trim_end(stretch->text, (Span){(size_t)start, (size_t)from})};
        g_array_append_val(matches, match);
    }
    return g_steal_pointer(&matches);
}

/* The first text on the matches' lines that is in none of them, or NULL. */
static char *find_leftover(const Stretch *stretch, const GArray *matches)
{
    size_t done = 0;
    for (guint i = 0; i <= matches->len; i++) {
        size_t line_end = done + strcspn(stretch->text + done, "\n");
        Span next = i < matches->len ? g_array_index(matches, Span, i) : (Span){line_end, line_end};
        if (!is_separator(stretch->text + done, next.start - done))
            return g_strstrip(span_text(stretch->text, (Span){done, next.start}));
        done = next.end;
    }
    return NULL;
}

static void pass_over_line(ListScan *scan, const Stretch *stretch, const char *text, const char *what)
{
    g_autofree char *quoted = text_summary(text, MOST_QUOTED);
    Unread *unread = list_scan_pass_over(scan, stretch->line, "'%s' %s", quoted, what);
    unread->offset = span_line(scan->text, stretch->span.start).start;
    unread->may_be_claimed = true;
}

/* Gives the offset of the end of the last match. */
static size_t add_matches(const PatternScanner *scanner, Site *site, const Stretch *stretch,
                          const GArray *matches)
{
    ListScan *scan = scanner->scan;
    g_autofree char *leftover = find_leftover(stretch, matches);
    if (leftover) {
        pass_over_line(scan, stretch, leftover, "is on the line of an entry, and the pattern leaves it out");
        site = list_scan_copy_site(scan, site);
        site_doubt(site, leftover);
    }
    for (guint i = 0; i < matches->len; i++)
        add_match(scanner, site, stretch, g_array_index(matches, Span, i));
    size_t end = list_scan_string(scan, scan->strings->len - 1)->literal.end;
    for (size_t line = span_line(scan->text, stretch->span.start).start; !leftover && line < end;) {
        g_array_append_val(scan->claimed, line);
        line = span_whole_line(scan->text, line).end;
    }
    return end;
}

static char *text_of_stretch(const ListScan *scan, const ListPart *part, Span first)
{
    GString *text = g_string_new_len(scan->text + first.start, (gssize)(first.end - first.start));
    /* Only a pattern that asks for a line break sees one, as `\s+` would else join lines by accident. */
    guint count = strstr(regex_text(part->pattern), "\\n") ? MOST_LINES_OF_A_MATCH : 1;
    size_t at = span_whole_line(scan->text, first.start).end;
    for (guint i = 1; i < count && scan->text[at]; i++) {
        g_string_append_c(text, '\n');
        g_string_append_len(text, scan->text + at,
                            (gssize)(trim_end(scan->text, span_line(scan->text, at)) - at));
        at = span_whole_line(scan->text, at).end;
    }
    return g_string_free(text, FALSE);
}

/* Sets `*end` to the end of the line's last match, if it has one. A harness may or may not take off a comment
 * and an indent, so the line is tried in each way, and the first without leftovers counts. */
static bool match_line(const PatternScanner *scanner, Site *site, Span line, unsigned number, size_t *end)
{
    const ListScan *scan = scanner->scan;
    size_t start = line.start + strspn(scan->text + line.start, " \t");
    size_t before_comment = end_before_comment(scan->text, line, scan->description->comment);
    const Span tries[] = {{start, before_comment}, {line.start, before_comment}, {start, line.end}, line};
    for (guint round = 0; round < 2 * G_N_ELEMENTS(tries); round++) {
        Span span = tries[round % G_N_ELEMENTS(tries)];
        g_autofree char *text = text_of_stretch(scan, site->part, span);
        Stretch stretch = {.span = span, .line = number, .text = text};
        g_autoptr(GArray) matches = find_matches(scanner, site->part, &stretch);
        if (!matches)
            return false;
        g_autofree char *leftover = find_leftover(&stretch, matches);
        if (matches->len && (!leftover || round >= G_N_ELEMENTS(tries))) {
            *end = add_matches(scanner, site, &stretch, matches);
            break;
        }
    }
    return true;
}

static bool is_blank_or_comment(const Description *description, const char *line)
{
    return !*line || (description->comment && g_str_has_prefix(line, description->comment));
}

/* Such as `[mac]` or `on mac:`. */
static bool looks_like_heading(const char *line)
{
    return g_str_has_suffix(line, ":") || (*line == '[' && g_str_has_suffix(line, "]"));
}

static void count_ifs(PatternScanner *scanner, const char *line)
{
    if (text_starts_with_any(line, (const char *const[]){"#if ", "#ifdef ", "#ifndef ", NULL}))
        scanner->open_ifs += strstr(scanner->scan->text, "#endif") != NULL;
    else if (scanner->open_ifs && g_str_has_prefix(line, "#endif"))
        scanner->open_ifs--;
}

/* What the pattern does not read may say where the lines under it hold. */
static void doubt_under_heading(const PatternScanner *scanner, StringRange strings)
{
    if (scanner->open_ifs)
        list_scan_doubt_strings(scanner->scan, strings, "under an #if");
    if (scanner->heading)
        list_scan_doubt_strings(scanner->scan, strings, scanner->heading);
}

static bool read_line(PatternScanner *scanner, Span line, unsigned number, size_t *end)
{
    ListScan *scan = scanner->scan;
    if (line.end - line.start > MOST_LINE_BYTES)
        return fail_at(scanner->error, scan->path, number, "the line is over the limit of %d bytes",
                       MOST_LINE_BYTES);
    g_autofree char *text = g_strchug(span_text(scan->text, line));
    const GRegex *ignore = scan->description->ignore;
    RegexOutcome ignored = ignore ? regex_search(ignore, text, -1, 0, NULL) : REGEX_NO_MATCH;
    if (ignored == REGEX_GAVE_UP)
        return fail_endless_pattern(scan, scan->parts->pdata[0], number, scanner->error);
    if (ignored == REGEX_MATCH)
        return true;
    count_ifs(scanner, text);
    if (is_blank_or_comment(scan->description, text))
        return true;
    guint count = scan->strings->len;
    guint unread_count = scan->unread->len;
    for (guint i = 0; i < scanner->sites->len && scan->strings->len == count; i++)
        if (!match_line(scanner, scanner->sites->pdata[i], line, number, end))
            return false;
    if (scan->strings->len == count && text[strspn(text, "[](){},; \t")])
        pass_over_line(scan, &(Stretch){.span = line, .line = number}, text,
                       "does not match the description's pattern");
    if (scan->strings->len == count && looks_like_heading(text)) {
        g_autofree char *quoted = text_summary(text, MOST_QUOTED);
        g_autofree char *heading =
            g_strdup_printf("under the line %s; name that under `ignore` if it is no condition", quoted);
        scanner->heading = g_string_chunk_insert(scan->texts, heading);
    }
    doubt_under_heading(scanner, list_scan_strings_since(scan, count));
    /* It stays, and so must the comment over its group. */
    if (scan->unread->len > unread_count)
        listing_add(&scanner->holder->listing, line, false);
    return true;
}

bool scan_pattern(ListScan *scan, GError **error)
{
    const Description *description = scan->description;
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    /* No line can hold the text that starts a comment here. */
    Listing listing = listing_of_lines(text_or(description->comment, "\n"));
    listing.headings = description->ignore;
    PatternScanner scanner = {
        .scan = scan,
        .holder = list_scan_add_holder(scan, listing),
        .sites = sites,
        .error = error,
    };
    scan->takes_comments = description->comment != NULL;
    for (guint i = 0; i < scan->parts->len; i++) {
        Site *site = list_scan_add_site(scan, scan->parts->pdata[i]);
        site->holder = scanner.holder;
        site->quote = quote_match;
        site->is_whole_file = true;
        g_ptr_array_add(sites, site);
    }
    const char *text = scan->text;
    size_t matched_end = 0;
    unsigned number = 1;
    for (size_t at = (size_t)(text_skip_bom(text) - text); text[at]; at = span_whole_line(text, at).end) {
        Span line = {at, trim_end(text, span_line(text, at))};
        if (at >= matched_end && !read_line(&scanner, line, number, &matched_end))
            return false;
        number++;
    }
    return true;
}
