#include "import/described/alternatives.h"

#include "base/text.h"
#include "import/syntax/python_strings.h"

/* One literal: "(?:|body|)", of which all but the quotes may be missing. */
typedef struct {
    Span token;
    Span inside; /* its quotes */
    Span body;
    bool has_bar_before, has_bar_after;
} Piece;

typedef struct {
    GArray *pieces;
    const char *opening; /* of the group around all of them; "" if there is none */
} Alternatives;

static Piece *piece_at(const Alternatives *all, guint index)
{
    return &g_array_index(all->pieces, Piece, index);
}

static bool has_body(const Piece *piece)
{
    return piece->body.end > piece->body.start;
}

static GArray *find_pieces(const char *text, Span whole)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    for (size_t at = whole.start; at < whole.end;) {
        size_t length = python_is_at_string(text + at) ? python_string_length(text + at) : 0;
        if (!length) {
            at = text[at] == '#' ? span_line(text, at).end : at + 1;
            continue;
        }
        size_t quote = at + strcspn(text + at, "'\"");
        size_t fence = text[quote + 1] == text[quote] && text[quote + 2] == text[quote] ? 3 : 1;
        Piece piece = {.token = {at, at + length}, .inside = {quote + fence, at + length - fence}};
        piece.body = piece.inside;
        g_array_append_val(pieces, piece);
        at += length;
    }
    return pieces;
}

static void take_off_bars(const char *text, Piece *piece)
{
    piece->has_bar_before = has_body(piece) && text[piece->body.start] == '|';
    piece->body.start += piece->has_bar_before;
    piece->has_bar_after = has_body(piece) && text[piece->body.end - 1] == '|';
    piece->body.end -= piece->has_bar_after;
}

static Alternatives read_alternatives(const char *text, Span whole)
{
    Alternatives all = {.pieces = find_pieces(text, whole), .opening = ""};
    if (!all.pieces->len)
        return all;
    Piece *first = piece_at(&all, 0);
    Piece *last = piece_at(&all, all.pieces->len - 1);
    const char *start = text + first->body.start;
    if (*start == '(' && text[last->body.end - 1] == ')') {
        all.opening = g_str_has_prefix(start, "(?:") ? "(?:" : "(";
        first->body.start += strlen(all.opening);
        last->body.end--;
    }
    for (guint i = 0; i < all.pieces->len; i++)
        take_off_bars(text, piece_at(&all, i));
    return all;
}

/* NULL unless it is a regex by itself, which no group or flag ties to the others. */
static char *value_of_body(const char *text, const Piece *piece)
{
    g_autofree char *literal = g_strdup_printf(
        "%.*s%.*s%.*s", (int)(piece->inside.start - piece->token.start), text + piece->token.start,
        (int)(piece->body.end - piece->body.start), text + piece->body.start,
        (int)(piece->token.end - piece->inside.end), text + piece->inside.end);
    g_autoptr(GString) value = g_string_new(NULL);
    if (python_string_length(literal) != strlen(literal) ||
        !python_decode_string(literal, (Span){0, strlen(literal)}, value) ||
        g_regex_match_simple("\\\\[1-9]|\\(\\?[a-zA-Z]", value->str, 0, 0))
        return NULL;
    g_autoptr(Pattern) alone = pattern_new(PATTERN_REGEX, value->str, NULL);
    return alone ? g_strdup(value->str) : NULL;
}

/* Whether just one bar stands between neighbours, and none at the ends. */
static bool has_bars_between(const Alternatives *all)
{
    guint bodies = 0;
    guint bars = 0;
    for (guint i = 0; i < all->pieces->len; i++) {
        const Piece *piece = piece_at(all, i);
        bool is_at_end = i == 0 || i + 1 == all->pieces->len;
        if (!has_body(piece)) {
            if (!is_at_end || piece->has_bar_before)
                return false;
            continue;
        }
        if (bars + piece->has_bar_before != (bodies ? 1 : 0))
            return false;
        bars = piece->has_bar_after;
        bodies++;
    }
    return bodies > 0 && !bars;
}

/* Gives the staying literals the bars and the parentheses that they need without the others. */
static void mend_staying(const Alternatives *all, const Holder *holder, Splices *splices)
{
    const Piece *first = NULL;
    const Piece *last = NULL;
    for (guint i = 0; i < all->pieces->len; i++) {
        const Piece *piece = piece_at(all, i);
        if (!has_body(piece) || holder_item(holder, i - !has_body(piece_at(all, 0)))->goes)
            continue;
        if (!first && *all->opening && i > 0 && has_body(piece_at(all, 0)))
            splices_insert(splices, piece->inside.start, all->opening);
        if (piece->has_bar_before && (!last || last->has_bar_after))
            splices_delete(splices, (Span){piece->body.start - 1, piece->body.start});
        if (last && !last->has_bar_after && !piece->has_bar_before)
            splices_insert(splices, piece->inside.start, "|");
        first = first ? first : piece;
        last = piece;
    }
    const Piece *end = piece_at(all, all->pieces->len - 1);
    if (last && last->has_bar_after)
        splices_delete(splices, (Span){last->body.end, last->body.end + 1});
    if (last && *all->opening && last != end && has_body(end))
        splices_insert(splices, last->inside.end, ")");
}

static void cut_alternatives(const Holder *holder, Splices *splices)
{
    Alternatives all = read_alternatives(splices->text, holder->emptied_span);
    listing_edit(&holder->listing, NULL, splices);
    mend_staying(&all, holder, splices);
    g_array_unref(all.pieces);
}

/* The literal of an alternative is only what is inside its quotes. */
static char *quote_inside(const char *text, const ListedString *like, const char *value)
{
    const char *token = text + holder_item(like->holder, like->index)->span.start;
    char quote = python_quote_of(token);
    if (g_ascii_tolower(*token) == 'r')
        return strchr(value, quote) ? NULL : g_strdup(value);
    g_autofree char *quoted = python_quote(value, quote);
    return g_strndup(quoted + 1, strlen(quoted) - 2);
}

static GPtrArray *values_of(const char *text, const Alternatives *all)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < all->pieces->len; i++) {
        if (!has_body(piece_at(all, i)))
            continue;
        char *value = value_of_body(text, piece_at(all, i));
        if (!value)
            return NULL;
        g_ptr_array_add(values, value);
    }
    return g_steal_pointer(&values);
}

bool alternatives_add(ListScan *scan, Site *site, const ListedString *whole)
{
    Alternatives all = read_alternatives(scan->text, whole->literal);
    g_autoptr(GArray) pieces = all.pieces;
    /* The last one of a group stays an alternative, so that deleting its neighbours does not change it. */
    bool is_split = pieces->len > 1 || (*all.opening && !strchr(whole->text, '|'));
    g_autoptr(GPtrArray) values = is_split && has_bars_between(&all) ? values_of(scan->text, &all) : NULL;
    if (!values || !whole->holder)
        return false;
    Holder *holder = list_scan_add_holder(scan, listing_of_lines("#"));
    holder->cut = cut_alternatives;
    holder->takes_one_item = true;
    holder->emptied_span = whole->literal;
    holder->parent = whole->holder;
    holder->index_in_parent = whole->index;
    unsigned line = whole->line;
    size_t counted = piece_at(&all, 0)->token.start;
    for (guint i = 0; i < pieces->len; i++) {
        const Piece *piece = piece_at(&all, i);
        if (!has_body(piece))
            continue;
        line += text_line_at(scan->text + counted, piece->token.start - counted) - 1;
        counted = piece->token.start;
        ListedString string = *whole;
        string.index = holder->listing.items->len;
        string.text = g_string_chunk_insert(scan->texts, values->pdata[string.index]);
        string.literal = piece->body;
        string.line = line;
        string.holder = holder;
        string.quote = quote_inside;
        string.is_alternative = values->len > 1;
        listing_add(&holder->listing, piece->token, false);
        list_scan_add_string(scan, site, string);
    }
    site_take_model(site, whole);
    return true;
}
