#include "import/lit/directives.h"

#include "base/text.h"

#define KEYWORDS "(RUN:|XFAIL:|REQUIRES:|UNSUPPORTED:|ALLOW_RETRIES:|END\\.|DEFINE:|REDEFINE:)(.*)"
#define COMMENT_MARKS "/;#!%@*-"

/* A directive that is being read. */
typedef struct {
    LitDirective *directive;
    GString *joined;
    GArray *offsets; /* in the file, for each byte of `joined` */
} OpenDirective;

static void item_clear(void *item)
{
    g_free(((LitItem *)item)->text);
}

static void directive_free(void *data)
{
    LitDirective *directive = data;
    g_array_unref(directive->keywords);
    g_array_unref(directive->items);
    g_free(directive);
}

static Span trim(const char *text, Span span)
{
    while (span.start < span.end && g_ascii_isspace(text[span.start]))
        span.start++;
    while (span.start < span.end && g_ascii_isspace(text[span.end - 1]))
        span.end--;
    return span;
}

static void add_item(const char *text, const OpenDirective *open, Span part)
{
    part = trim(open->joined->str, part);
    if (part.start == part.end)
        return;
    const size_t *offsets = (size_t *)open->offsets->data;
    LitItem item = {
        .text = span_text(open->joined->str, part),
        .span = {offsets[part.start], offsets[part.end - 1] + 1},
        .line = text_line_at(text, offsets[part.start]),
    };
    g_array_append_val(open->directive->items, item);
}

/* lit splits at every comma, even within a regex. */
static void split_items(const char *text, const OpenDirective *open)
{
    const char *joined = open->joined->str;
    size_t start = 0;
    int depth = 0;
    bool is_in_regex = false;
    for (size_t at = 0; joined[at]; at++) {
        if (g_str_has_prefix(joined + at, is_in_regex ? "}}" : "{{"))
            is_in_regex = !is_in_regex;
        if (!is_in_regex)
            depth += (joined[at] == '(') - (joined[at] == ')');
        bool is_or = !is_in_regex && depth == 0 && g_str_has_prefix(joined + at, "||");
        if (joined[at] != ',' && !is_or)
            continue;
        add_item(text, open, (Span){start, at});
        at += is_or;
        start = at + 1;
    }
    add_item(text, open, (Span){start, open->joined->len});
}

static void close_directive(const char *text, OpenDirective *open)
{
    if (!open->directive)
        return;
    split_items(text, open);
    g_string_free(open->joined, TRUE);
    g_array_unref(open->offsets);
    *open = (OpenDirective){0};
}

static void open_directive(OpenDirective *open, Expect expect, unsigned line)
{
    open->directive = g_new(LitDirective, 1);
    *open->directive = (LitDirective){
        .expect = expect,
        .line = line,
        .keywords = g_array_new(FALSE, FALSE, sizeof(Span)),
        .items = g_array_new(FALSE, FALSE, sizeof(LitItem)),
    };
    g_array_set_clear_func(open->directive->items, item_clear);
    open->joined = g_string_new(NULL);
    open->offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
}

static void add_line(const char *text, OpenDirective *open, Span keyword, Span rest)
{
    g_array_append_val(open->directive->keywords, keyword);
    rest = trim(text, rest);
    bool goes_on = rest.start < rest.end && text[rest.end - 1] == '\\';
    for (size_t at = rest.start; at < rest.end - goes_on; at++) {
        g_string_append_c(open->joined, text[at]);
        g_array_append_val(open->offsets, at);
    }
    open->directive->is_cut_off = goes_on;
    if (!goes_on)
        close_directive(text, open);
}

static Span span_of_group(const GMatchInfo *match, int group)
{
    int start, end;
    g_match_info_fetch_pos(match, group, &start, &end);
    return (Span){(size_t)start, (size_t)end};
}

GPtrArray *lit_directives_find(const char *text)
{
    static GRegex *keywords;
    GPtrArray *directives = g_ptr_array_new_with_free_func(directive_free);
    if (!strstr(text, "XFAIL:") && !strstr(text, "UNSUPPORTED:"))
        return directives;
    if (!keywords)
        keywords = g_regex_new(KEYWORDS, G_REGEX_RAW | G_REGEX_NEWLINE_LF, 0, NULL);
    OpenDirective open[] = {[EXPECT_XFAIL] = {0}, [EXPECT_SKIP] = {0}};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(keywords, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        Span keyword = span_of_group(match, 1);
        Span rest = span_of_group(match, 2);
        char initial = text[keyword.start];
        if (initial == 'E' && trim(text, rest).start == rest.end)
            break;
        if (initial != 'X' && initial != 'U')
            continue;
        Expect expect = initial == 'X' ? EXPECT_XFAIL : EXPECT_SKIP;
        if (!open[expect].directive) {
            open_directive(&open[expect], expect, text_line_at(text, keyword.start));
            g_ptr_array_add(directives, open[expect].directive);
        }
        add_line(text, &open[expect], keyword, rest);
    }
    close_directive(text, &open[EXPECT_XFAIL]);
    close_directive(text, &open[EXPECT_SKIP]);
    return directives;
}

char *lit_comment_start(const char *text, Span keyword)
{
    g_autofree char *start = span_text(text, (Span){span_line(text, keyword.start).start, keyword.start});
    bool is_plain =
        !start[strspn(start, COMMENT_MARKS " \t")] && !strstr(start, "/*") && !strstr(start, "*/");
    return is_plain ? g_steal_pointer(&start) : NULL;
}

/* Lines such as RUN: and CHECK-NEXT: are no comments. */
static bool is_remark(const char *line, const char *comment_start)
{
    return g_str_has_prefix(line, comment_start) && line[strspn(line, COMMENT_MARKS " \t")] &&
           !g_regex_match_simple("^#[!a-z]|^\\W*(?!TODO|FIXME|NOTE)[A-Z][A-Z0-9_-]*:|" KEYWORDS, line,
                                 G_REGEX_RAW, 0);
}

Remarks lit_directive_remarks(const char *text, const LitDirective *directive)
{
    Remarks remarks = remarks_new();
    g_autofree char *comment_start = lit_comment_start(text, lit_keyword(directive, 0));
    if (!comment_start || !*g_strstrip(comment_start))
        return remarks;
    size_t first = (size_t)(text_skip_bom(text) - text);
    for (Span line = span_line(text, lit_keyword(directive, 0).start); line.start > first;) {
        size_t above = line.start - 1;
        if (above > first && text[above] == '\n' && text[above - 1] == '\r')
            above--;
        line = span_line(text, above);
        Span comment = trim(text, line);
        g_autofree char *written = span_text(text, comment);
        if (!is_remark(written, comment_start))
            break;
        g_array_prepend_val(remarks.above, comment);
    }
    return remarks;
}
