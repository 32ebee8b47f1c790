#include "import/described/cpp_strings.h"

#include "base/text.h"
#include "import/described/places.h"
#include "import/described/stated_condition.h"

enum { MOST_QUOTED = 80 };

static Span span_of(const GArray *tokens, guint first, guint end)
{
    return (Span){cpp_token(tokens, first)->span.start, cpp_token(tokens, end - 1)->span.end};
}

void cpp_pass_over(const CppListReader *reader, guint first, guint end, const char *why)
{
    g_autofree char *source = span_text(reader->scan->text, span_of(reader->tokens, first, end));
    g_autofree char *quoted = text_summary(source, MOST_QUOTED);
    list_scan_pass_over(reader->scan, cpp_token(reader->tokens, first)->line, "%s %s", quoted, why);
}

static bool is_opening(const GArray *tokens, guint index)
{
    return cpp_is(tokens, index, "(") || cpp_is(tokens, index, "{");
}

guint cpp_find_comma(const GArray *tokens, guint first, guint end)
{
    for (guint i = first; i < end; i++) {
        if (cpp_is(tokens, i, ","))
            return i;
        if (is_opening(tokens, i))
            i = cpp_find_closing(tokens, i);
    }
    return end;
}

/* Steps into std::regex(...) and std::string{...}. */
static void unwrap(const GArray *tokens, guint *first, guint *end)
{
    static const char *const words[] = {"std", ":", "regex", "string", "string_view", NULL};
    guint open = *first;
    while (open < *end && g_strv_contains(words, cpp_token(tokens, open)->text))
        open++;
    if (is_opening(tokens, open) && cpp_find_closing(tokens, open) + 1 == *end) {
        *first = open + 1;
        (*end)--;
    }
}

/* NULL unless all the tokens are plain literals under one `#if`. */
static char *join_literals(const GArray *tokens, guint first, guint end)
{
    g_autoptr(GString) value = g_string_new(NULL);
    for (guint i = first; i < end; i++) {
        const CppToken *token = cpp_token(tokens, i);
        if (token->kind != CPP_STRING || token->branch != cpp_token(tokens, first)->branch)
            return NULL;
        bool is_raw = token->text[strcspn(token->text, "R\"")] == 'R';
        if (!is_raw &&
            !g_regex_match_simple("^(?:[^\\\\]|\\\\[\"'?\\\\nrt])*+$", token->text, G_REGEX_RAW, 0))
            return NULL;
        g_autofree char *part = cpp_string_value(token);
        g_string_append(value, part);
    }
    return first < end && g_utf8_validate(value->str, -1, NULL) ? g_strdup(value->str) : NULL;
}

void cpp_read_item(const CppListReader *reader, guint first, guint end, Site *site, Holder *holder,
                   guint index)
{
    guint inner_first = first;
    guint inner_end = end;
    unwrap(reader->tokens, &inner_first, &inner_end);
    g_autofree char *value = join_literals(reader->tokens, inner_first, inner_end);
    if (!value) {
        if (!site->is_never_met && first < end)
            cpp_pass_over(reader, first, end, "is not a plain string literal");
        return;
    }
    ListedString string = {
        .text = g_string_chunk_insert(reader->scan->texts, value),
        .literal = span_of(reader->tokens, inner_first, inner_end),
        .line = cpp_token(reader->tokens, inner_first)->line,
        .holder = holder,
        .index = index,
        .quote = cpp_quote_like,
    };
    list_scan_add_string(reader->scan, site, string);
}

static Site *site_in_branch(const CppListReader *reader, const Site *around, const CppBranch *branch)
{
    Site *site = list_scan_copy_site(reader->scan, around);
    site_limit(site, cpp_formula_of_branch(&reader->translator, branch));
    return site;
}

static void report_includes(const CppListReader *reader, Span braces)
{
    const GPtrArray *directives = reader->translator.source->directives;
    for (guint i = 0; i < directives->len; i++) {
        const CppDirective *directive = directives->pdata[i];
        bool is_inside = directive->span.start > braces.start && directive->span.end < braces.end;
        if (is_inside && g_str_equal(directive->name, "include"))
            list_scan_pass_over(reader->scan, directive->line, "the strings of an #include are not read");
    }
}

static bool uses_place(const ListScan *scan, const CppDirective *macro)
{
    /* The first token is the macro's own name. */
    for (guint i = 1; i < macro->tokens->len; i++) {
        const CppToken *token = cpp_token(macro->tokens, i);
        if (token->kind == CPP_NAME && place_find_part(scan, token->text, place_is_call))
            return true;
    }
    return false;
}

void cpp_report_macros(const CppListReader *reader)
{
    const GPtrArray *directives = reader->translator.source->directives;
    for (guint i = 0; i < directives->len; i++) {
        const CppDirective *directive = directives->pdata[i];
        if (g_str_equal(directive->name, "define") && uses_place(reader->scan, directive))
            list_scan_pass_over(reader->scan, directive->line,
                                "the macro %s may add to the list, and is not expanded",
                                cpp_token(directive->tokens, 0)->text);
    }
}

void cpp_read_braces(const CppListReader *reader, guint open, CppLength length, const Site *around)
{
    const GArray *tokens = reader->tokens;
    guint close = cpp_find_closing(tokens, open);
    if (close == tokens->len) {
        cpp_pass_over(reader, open, open + 1, "is never closed");
        return;
    }
    report_includes(reader, span_of(tokens, open, close + 1));
    const CppToken *closing = cpp_token(tokens, close);
    Holder *holder = list_scan_add_holder(reader->scan, listing_with_commas("//", closing->span.start));
    Site *usual = site_in_branch(reader, around, closing->branch);
    holder->needs_an_item = length == CPP_LENGTH_DEDUCED;
    usual->holder = length == CPP_LENGTH_FIXED ? NULL : holder;
    usual->quote = cpp_quote_like;
    for (guint first = open + 1, end; first < close; first = end + 1) {
        end = cpp_find_comma(tokens, first, close);
        if (first == end)
            continue;
        const CppBranch *branch = cpp_token(tokens, first)->branch;
        Site *site = branch == closing->branch ? usual : site_in_branch(reader, around, branch);
        listing_add(&holder->listing, span_of(tokens, first, end), false);
        /* A comma that an `#if` parts from its item would be left behind. */
        bool can_go =
            length != CPP_LENGTH_FIXED && (end == close || cpp_token(tokens, end)->branch == branch);
        cpp_read_item(reader, first, end, site, can_go ? holder : NULL, holder->listing.items->len - 1);
    }
}

char *cpp_quote_like(const char *text, const ListedString *like, const char *value)
{
    bool is_raw = like->literal.end > like->literal.start && text[like->literal.start] == 'R';
    if ((is_raw || strchr(value, '\\')) && !strstr(value, ")\"") && !strpbrk(value, "\r\n"))
        return g_strconcat("R\"(", value, ")\"", NULL);
    g_autoptr(GString) escaped = g_string_new(value);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    g_string_replace(escaped, "\n", "\\n", 0);
    g_string_replace(escaped, "\r", "\\r", 0);
    return g_strconcat("\"", escaped->str, "\"", NULL);
}
