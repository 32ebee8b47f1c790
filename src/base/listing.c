#include "base/listing.h"

#include "base/text.h"

#define INDENT_STEP "    "

Listing listing_of_lines(const char *comment)
{
    return (Listing){comment, .items = g_array_new(FALSE, FALSE, sizeof(ListingItem))};
}

Listing listing_with_commas(const char *comment, size_t close)
{
    return (Listing){comment, true, false, close, g_array_new(FALSE, FALSE, sizeof(ListingItem))};
}

void listing_clear(Listing *listing)
{
    g_clear_pointer(&listing->items, g_array_unref);
}

void listing_add(Listing *listing, Span span, bool goes)
{
    g_array_append_vals(listing->items, &(ListingItem){span, goes}, 1);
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
    const char *close =
        *listing->comment == '/' && g_str_has_prefix(text + at, "/*") ? strstr(text + at + 2, "*/") : NULL;
    if (close)
        return (size_t)(close - text) + 2;
    return g_str_has_prefix(text + at, listing->comment) ? span_line(text, at).end : at;
}

/* The offset of the comma after an item, or 0. */
static size_t comma_of(const Listing *listing, const char *text, guint index)
{
    size_t at = item_at(listing, index)->span.end;
    for (size_t before = G_MAXSIZE; listing->has_commas && at != before;) {
        before = at;
        at = skip_comment(listing, text, at + strspn(text + at, " \t\r\n"));
    }
    return listing->has_commas && text[at] == ',' ? at : 0;
}

/* Past the blanks and the comma that follow an item on its line. */
static size_t after_item(const Listing *listing, const char *text, guint index)
{
    size_t at = skip_blanks(text, item_at(listing, index)->span.end);
    return listing->has_commas && text[at] == ',' ? skip_blanks(text, at + 1) : at;
}

static bool ends_line(const Listing *listing, const char *text, guint index)
{
    size_t at = skip_blanks(text, skip_comment(listing, text, after_item(listing, text, index)));
    return at == span_line(text, at).end;
}

/* An item that was commented out, or a file's heading, is not about the item below it. */
static bool is_remark(const Listing *listing, const char *text, Span line)
{
    static GRegex *others;
    if (!others)
        others = g_regex_new("^\\s*(?:#|//)(?:!|\\s*(?:\"[^\"]*\"\\s*(?:,|$)|- "
                             "\\{?\\w+:|(?i:copyright|spdx-|licensed |yaml-language-server)))",
                             0, 0, NULL);
    g_autofree char *written = span_text(text, line);
    bool may_close_block = *listing->comment == '/' && strstr(written, "*/");
    return g_str_has_prefix(text + skip_blanks(text, line.start), listing->comment) && !may_close_block &&
           !g_regex_match(others, written, 0, NULL);
}

/* The comment lines directly over an item that starts its line; empty if there are none. */
static Span comment_above(const Listing *listing, const char *text, guint index)
{
    size_t start = item_at(listing, index)->span.start;
    size_t floor = index ? item_at(listing, index - 1)->span.end : (size_t)(text_skip_bom(text) - text);
    Span block = {span_line(text, start).start, span_line(text, start).start};
    while (span_starts_line(text, start) && block.start > floor) {
        Span line = span_line(
            text, block.start - 1 - (block.start > 1 && g_str_has_prefix(text + block.start - 2, "\r\n")));
        if (line.start < floor || !is_remark(listing, text, line))
            break;
        block.start = line.start;
    }
    return block;
}

static bool continues_group(const Listing *listing, const char *text, guint index)
{
    return span_line(text, item_at(listing, index)->span.start).start <=
           span_whole_line(text, item_at(listing, index - 1)->span.end).end;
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
        cut.end = comma && comma < cut.end ? comma + 1 : item_at(listing, last)->span.end;
        while (!span_starts_line(text, cut.start) && text[cut.start - 1] == ' ')
            cut.start--;
    }
    splices_delete(splices, cut);
}

/* Else the blank lines between items that go would pile up. */
static void cut_gap(const Listing *listing, guint index, Splices *splices)
{
    const char *text = splices->text;
    Span gap = {span_whole_line(text, item_at(listing, index - 1)->span.end).end,
                comment_above(listing, text, index).start};
    if (gap.start < gap.end && gap.start + strspn(text + gap.start, " \t\r\n") >= gap.end)
        splices_delete(splices, gap);
}

static void cut_items(const Listing *listing, Splices *splices)
{
    guint count = listing->items->len;
    for (guint first = 0, last; first < count; first = last + 1) {
        for (last = first; last + 1 < count && item_at(listing, last)->goes &&
                           item_at(listing, last + 1)->goes && !ends_line(listing, splices->text, last);)
            last++;
        if (item_at(listing, first)->goes)
            cut_run(listing, first, last, splices);
    }
    for (guint i = 1; i < count; i++)
        if (item_at(listing, i - 1)->goes && item_at(listing, i)->goes)
            cut_gap(listing, i, splices);
    for (guint first = 0, next; first < count; first = next) {
        bool all_go = item_at(listing, first)->goes;
        for (next = first + 1; next < count && continues_group(listing, splices->text, next); next++)
            all_go &= item_at(listing, next)->goes;
        if (all_go)
            splices_delete(splices, comment_above(listing, splices->text, first));
    }
}

static void write_added(const Listing *listing, const char *const *added, bool follows_item, bool last_comma,
                        Splices *splices)
{
    const char *text = splices->text;
    guint count = listing->items->len;
    bool has_own_lines = span_starts_line(text, listing->close);
    g_autofree char *outer = span_indent(text, listing->close);
    g_autofree char *indent = count ? span_indent(text, item_at(listing, count - 1)->span.start)
                                    : g_strconcat(outer, INDENT_STEP, NULL);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (const char *const *item = added; *item; item++)
        g_string_append_printf(lines, "%s%s%s%s",
                               has_own_lines                                      ? indent
                               : (item > added || follows_item) && **item != '\n' ? " "
                                                                                  : "",
                               *item, item[1] || last_comma ? "," : "", has_own_lines ? "\n" : "");
    size_t at = has_own_lines ? span_line(text, listing->close).start : listing->close;
    while (!has_own_lines && text[at - 1] == ' ')
        at--;
    splices_insert(splices, at, lines->str);
}

void listing_edit(const Listing *listing, const char *const *added, Splices *splices)
{
    guint count = listing->items->len, kept = count;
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
        write_added(listing, added, kept, last_comma, splices);
}

/* NULL if there are none. */
static char *comment_words(const Listing *listing, const char *text, Span span)
{
    g_autofree char *block = span_text(text, span);
    g_auto(GStrv) lines = text_lines(block);
    g_autoptr(GString) words = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        char *said = g_strstrip(*line);
        said = g_strchug(said + strspn(said, listing->comment));
        g_string_append_printf(words, "%s%s", words->len && *said ? " " : "", said);
    }
    return words->len ? g_strdup(words->str) : NULL;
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
            group = comment_words(listing, text, comment_above(listing, text, i));
        }
        g_ptr_array_add(reasons, beside ? beside : g_strdup(group));
    }
    return reasons;
}
