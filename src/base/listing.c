#include "base/listing.h"

#include "base/text.h"

#define INDENT_STEP "    "

Listing listing_of_lines(const char *comment)
{
    return (Listing){.comment = comment, .items = g_array_new(FALSE, FALSE, sizeof(ListingItem))};
}

Listing listing_with_commas(const char *comment, size_t close)
{
    return (Listing){
        .comment = comment,
        .has_commas = true,
        .close = close,
        .items = g_array_new(FALSE, FALSE, sizeof(ListingItem)),
    };
}

void listing_clear(Listing *listing)
{
    g_clear_pointer(&listing->items, g_array_unref);
}

void listing_add(Listing *listing, Span span, bool goes)
{
    ListingItem item = {.span = span, .goes = goes};
    g_array_append_val(listing->items, item);
}

static const ListingItem *item_at(const Listing *listing, guint index)
{
    return &g_array_index(listing->items, ListingItem, index);
}

static size_t skip_blanks(const char *text, size_t at)
{
    return at + strspn(text + at, " \t");
}

static size_t skip_comment(const Listing *listing, const char *text, size_t at)
{
    if (*listing->comment == '/' && g_str_has_prefix(text + at, "/*")) {
        const char *close = strstr(text + at + 2, "*/");
        if (close)
            return (size_t)(close - text) + 2;
    }
    if (g_str_has_prefix(text + at, listing->comment))
        return span_line(text, at).end;
    return at;
}

/* The offset of the comma after an item, or 0. */
static size_t comma_of(const Listing *listing, const char *text, guint index)
{
    if (!listing->has_commas)
        return 0;
    size_t at = item_at(listing, index)->span.end;
    size_t before;
    do {
        before = at;
        at += strspn(text + at, " \t\r\n");
        at = skip_comment(listing, text, at);
    } while (at != before);
    return text[at] == ',' ? at : 0;
}

/* The offset after an item and the blanks and the comma that follow it on its line. */
static size_t after_item(const Listing *listing, const char *text, guint index)
{
    size_t at = skip_blanks(text, item_at(listing, index)->span.end);
    if (listing->has_commas && text[at] == ',')
        return skip_blanks(text, at + 1);
    return at;
}

static bool ends_line(const Listing *listing, const char *text, guint index)
{
    size_t at = skip_blanks(text, skip_comment(listing, text, after_item(listing, text, index)));
    return at == span_line(text, at).end;
}

/* Whether the line is a comment about the item below it. A commented-out item or a file's heading is not. */
static bool is_remark(const Listing *listing, const char *text, Span line)
{
    static GRegex *others;
    if (!others)
        others = g_regex_new("^\\s*(?:#|//)(?:!|\\s*(?:\"[^\"]*\"\\s*(?:,|$)|- "
                             "\\{?\\w+:|(?i:copyright|spdx-|licensed |yaml-language-server)))",
                             0, 0, NULL);
    g_autofree char *written = span_text(text, line);
    bool may_close_block = *listing->comment == '/' && strstr(written, "*/");
    if (!g_str_has_prefix(text + skip_blanks(text, line.start), listing->comment) || may_close_block)
        return false;
    if (listing->headings && g_regex_match(listing->headings, g_strstrip(written), 0, NULL))
        return false;
    return !g_regex_match(others, written, 0, NULL);
}

/* `start` is the start of any line but the first. */
static Span line_before(const char *text, size_t start)
{
    size_t line_end = start - 1;
    if (start > 1 && g_str_has_prefix(text + start - 2, "\r\n"))
        line_end--;
    return span_line(text, line_end);
}

/* The comment lines directly over an item that starts its line; empty if there are none. */
static Span comment_above(const Listing *listing, const char *text, guint index)
{
    size_t start = item_at(listing, index)->span.start;
    size_t floor = (size_t)(text_skip_bom(text) - text);
    if (index > 0)
        floor = item_at(listing, index - 1)->span.end;
    Span block = {span_line(text, start).start, span_line(text, start).start};
    while (span_starts_line(text, start) && block.start > floor) {
        Span line = line_before(text, block.start);
        if (line.start < floor || !is_remark(listing, text, line))
            break;
        block.start = line.start;
    }
    return block;
}

static bool continues_group(const Listing *listing, const char *text, guint index)
{
    size_t start = item_at(listing, index)->span.start;
    guint line_ends = 0;
    for (size_t at = item_at(listing, index - 1)->span.end; at < start && line_ends < 2; at++)
        line_ends += text_is_line_end(text + at);
    return line_ends < 2;
}

/* Items `first` to `last` follow each other without a line break. */
static void cut_run(const Listing *listing, guint first, guint last, Splices *splices)
{
    const char *text = splices->text;
    Span cut = {item_at(listing, first)->span.start, after_item(listing, text, last)};
    size_t comma = comma_of(listing, text, last);
    if (comma)
        splices_delete(splices, (Span){comma, comma + 1});
    if (span_starts_line(text, cut.start) && ends_line(listing, text, last)) {
        cut = (Span){span_line(text, cut.start).start,
                     span_whole_line(text, skip_comment(listing, text, cut.end)).end};
    } else if (ends_line(listing, text, last) || (last + 1 == listing->items->len && first)) {
        if (comma && comma < cut.end)
            cut.end = comma + 1;
        else
            cut.end = item_at(listing, last)->span.end;
        while (!span_starts_line(text, cut.start) && text[cut.start - 1] == ' ')
            cut.start--;
    }
    splices_delete(splices, cut);
}

/* Deletes the blank lines between two items that go, which would otherwise pile up. */
static void cut_gap(const Listing *listing, guint index, Splices *splices)
{
    const char *text = splices->text;
    Span gap = {span_whole_line(text, item_at(listing, index - 1)->span.end).end,
                comment_above(listing, text, index).start};
    if (gap.start < gap.end && gap.start + strspn(text + gap.start, " \t\r\n") >= gap.end)
        splices_delete(splices, gap);
}

/* The last of the items that go and that follow each other on one line, from `first` on. */
static guint last_of_run(const Listing *listing, const char *text, guint first)
{
    guint last = first;
    while (last + 1 < listing->items->len && item_at(listing, last + 1)->goes &&
           !ends_line(listing, text, last))
        last++;
    return last;
}

/* The comment over a group of lines goes only if all of the group's items do. */
static void cut_group_comments(const Listing *listing, Splices *splices)
{
    guint count = listing->items->len;
    guint first = 0;
    while (first < count) {
        bool all_go = item_at(listing, first)->goes;
        guint next = first + 1;
        for (; next < count && continues_group(listing, splices->text, next); next++)
            all_go &= item_at(listing, next)->goes;
        if (all_go)
            splices_delete(splices, comment_above(listing, splices->text, first));
        first = next;
    }
}

static void cut_items(const Listing *listing, Splices *splices)
{
    guint count = listing->items->len;
    guint first = 0;
    while (first < count) {
        guint last = first;
        if (item_at(listing, first)->goes) {
            last = last_of_run(listing, splices->text, first);
            cut_run(listing, first, last, splices);
        }
        first = last + 1;
    }
    for (guint i = 1; i < count; i++)
        if (item_at(listing, i - 1)->goes && item_at(listing, i)->goes)
            cut_gap(listing, i, splices);
    cut_group_comments(listing, splices);
}

/* The indent of the last item, or one step more than that of the closing bracket. */
static char *indent_of_items(const Listing *listing, const char *text)
{
    guint count = listing->items->len;
    if (count)
        return span_indent(text, item_at(listing, count - 1)->span.start);
    g_autofree char *outer = span_indent(text, listing->close);
    return g_strconcat(outer, INDENT_STEP, NULL);
}

static void write_added(const Listing *listing, const char *const *added, bool follows_item, bool last_comma,
                        Splices *splices)
{
    const char *text = splices->text;
    bool has_own_lines = span_starts_line(text, listing->close);
    g_autofree char *indent = indent_of_items(listing, text);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (size_t i = 0; added[i]; i++) {
        if (has_own_lines)
            g_string_append(lines, indent);
        else if ((i > 0 || follows_item) && *added[i] != '\n')
            g_string_append_c(lines, ' ');
        g_string_append(lines, added[i]);
        if (added[i + 1] || last_comma)
            g_string_append_c(lines, ',');
        if (has_own_lines)
            g_string_append_c(lines, '\n');
    }
    size_t at = listing->close;
    if (has_own_lines)
        at = span_line(text, at).start;
    while (!has_own_lines && text[at - 1] == ' ')
        at--;
    splices_insert(splices, at, lines->str);
}

void listing_edit(const Listing *listing, const char *const *added, Splices *splices)
{
    guint count = listing->items->len;
    guint kept = count;
    while (kept && item_at(listing, kept - 1)->goes)
        kept--;
    bool adds = added && *added;
    bool last_comma = listing->keeps_last_comma || (count && comma_of(listing, splices->text, count - 1));
    size_t comma = kept ? comma_of(listing, splices->text, kept - 1) : 0;
    cut_items(listing, splices);
    if (comma && !adds && !last_comma)
        splices_delete(splices, (Span){comma, comma + 1});
    if ((adds || listing->keeps_last_comma) && kept && !comma)
        splices_insert(splices, item_at(listing, kept - 1)->span.end, ",");
    if (adds)
        write_added(listing, added, kept > 0, last_comma, splices);
}

/* Whether a comment that ends just before the line of `at` would run into one that is put there. */
static bool follows_comment(const Listing *listing, const char *text, size_t at)
{
    Span line = span_line(text, at);
    if (listing->has_commas || line.start == line.end) {
        if (text + line.start == text_skip_bom(text))
            return false;
        line = line_before(text, line.start);
    }
    return g_str_has_prefix(text + skip_blanks(text, line.start), listing->comment);
}

/* That of the last item that starts a line, or else one step more than that of the closing bracket. */
static char *indent_of_group(const Listing *listing, const char *text)
{
    for (guint i = listing->items->len; i-- > 0;)
        if (span_starts_line(text, item_at(listing, i)->span.start))
            return span_indent(text, item_at(listing, i)->span.start);
    if (!listing->has_commas)
        return g_strdup("");
    g_autofree char *outer = span_indent(text, listing->close);
    return g_strconcat(outer, text_or(outer, INDENT_STEP), NULL);
}

static GString *group_lines(const Listing *listing, const char *text, const char *remark,
                            const char *const *added)
{
    guint count = listing->items->len;
    bool last_comma = count ? comma_of(listing, text, count - 1) != 0 : listing->keeps_last_comma;
    g_autofree char *indent = indent_of_group(listing, text);
    g_autofree char *words = text_on_one_line(remark);
    GString *lines = g_string_new(NULL);
    g_string_printf(lines, "%s%s %s\n", indent, listing->comment, words);
    for (size_t i = 0; added[i]; i++) {
        bool has_comma = listing->has_commas && (added[i + 1] || last_comma);
        g_string_append_printf(lines, "%s%s%s\n", indent, added[i], has_comma ? "," : "");
    }
    return lines;
}

void listing_append_group(const Listing *listing, const char *remark, const char *const *added,
                          Splices *splices)
{
    const char *text = splices->text;
    guint count = listing->items->len;
    size_t end = listing->has_commas ? listing->close : strlen(text);
    g_autoptr(GString) lines = group_lines(listing, text, remark, added);
    if (follows_comment(listing, text, end))
        g_string_prepend_c(lines, '\n');
    if (!listing->has_commas) {
        splices_insert_lines(splices, end, lines->str);
        return;
    }
    if (count && !comma_of(listing, text, count - 1))
        splices_insert(splices, item_at(listing, count - 1)->span.end, ",");
    if (span_starts_line(text, end)) {
        splices_insert(splices, span_line(text, end).start, lines->str);
        return;
    }
    g_autofree char *outer = span_indent(text, end);
    g_string_prepend_c(lines, '\n');
    g_string_append(lines, outer);
    splices_insert(splices, end, lines->str);
}

/* The words of the comments in `span`, as one line; NULL if there are none. */
static char *comment_words(const Listing *listing, const char *text, Span span)
{
    if (span.start == span.end)
        return NULL;
    g_autofree char *block = span_text(text, span);
    g_auto(GStrv) lines = text_lines(block);
    g_autoptr(GString) words = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        char *said = g_strstrip(*line);
        said = g_strchug(said + strspn(said, listing->comment));
        if (words->len && *said)
            g_string_append_c(words, ' ');
        g_string_append(words, said);
    }
    return words->len ? g_strdup(words->str) : NULL;
}

char *listing_comment_above(const Listing *listing, const char *text, guint index)
{
    return comment_words(listing, text, comment_above(listing, text, index));
}

GPtrArray *listing_reasons(const Listing *listing, const char *text)
{
    GPtrArray *reasons = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *group = NULL;
    for (guint i = 0; i < listing->items->len; i++) {
        size_t after = after_item(listing, text, i);
        char *beside = comment_words(listing, text, (Span){after, skip_comment(listing, text, after)});
        if (!i || !continues_group(listing, text, i)) {
            g_free(group);
            group = listing_comment_above(listing, text, i);
        }
        g_ptr_array_add(reasons, beside ? beside : g_strdup(group));
    }
    return reasons;
}
