#include "import/syntax/python_tokens.h"

#include "base/text.h"
#include "import/syntax/python_strings.h"

#define WORD_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

enum { MOST_BRACKETS = 100 };

static size_t number_length(const char *at)
{
    size_t length = strspn(at, WORD_BYTES ".");
    bool has_exponent = g_ascii_tolower(at[length - 1]) == 'e' && g_ascii_tolower(at[1]) != 'x';
    if (has_exponent && (at[length] == '-' || at[length] == '+'))
        return length + 1 + python_word_length(at + length + 1);
    return length;
}

static size_t symbol_length(const char *at)
{
    static const char *const triples[] = {"**=", "//=", ">>=", "<<=", "...", NULL};
    static const char *const pairs[] = {"**", "//", ">>", "<<", "->", NULL};
    if (text_starts_with_any(at, triples))
        return 3;
    if (text_starts_with_any(at, pairs) || (at[1] == '=' && strchr("+-*/%&|^@<>=!:", *at)))
        return 2;
    return 1;
}

static TokenKind kind_at(const char *at)
{
    if (python_is_at_string(at))
        return TOKEN_STRING;
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1])))
        return TOKEN_NUMBER;
    return python_word_length(at) > 0 ? TOKEN_NAME : TOKEN_SYMBOL;
}

static size_t token_length(const char *at, TokenKind kind)
{
    switch (kind) {
    case TOKEN_STRING: return python_string_length(at);
    case TOKEN_NUMBER: return number_length(at);
    case TOKEN_NAME: return python_word_length(at);
    default: return symbol_length(at);
    }
}

/* `open` holds the indexes of the brackets that are not closed yet. */
static bool pair_bracket(GArray *tokens, GArray *open, const char *text, GError **error)
{
    static const char openers[] = "([{", closers[] = ")]}";
    guint index = tokens->len - 1;
    char symbol = text[g_array_index(tokens, Token, index).span.start];
    if (strchr(openers, symbol))
        g_array_append_val(open, index);
    if (!strchr(closers, symbol))
        return open->len <= MOST_BRACKETS ||
               fail(error, "the Python nests deeper than the limit of %d", MOST_BRACKETS);
    Token *opener =
        open->len ? &g_array_index(tokens, Token, g_array_index(open, guint, open->len - 1)) : NULL;
    if (!opener || text[opener->span.start] != openers[strchr(closers, symbol) - closers])
        return fail(error, "bad Python: '%c' closes no bracket of its kind", symbol);
    opener->partner = index;
    g_array_set_size(open, open->len - 1);
    return true;
}

static void end_statement(GArray *tokens, size_t at, unsigned line)
{
    if (tokens->len && g_array_index(tokens, Token, tokens->len - 1).kind != TOKEN_NEWLINE)
        g_array_append_vals(tokens, &(Token){.kind = TOKEN_NEWLINE, .span = {at, at}, .line = line}, 1);
}

static bool scan(const char *path, const char *text, GArray *tokens, GError **error)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    Token token = {.line = 1};
    size_t at = (size_t)(text_skip_bom(text) - text);
    for (size_t length; text[at]; at += length) {
        if (text[at] == '#') {
            length = strcspn(text + at, "\r\n");
        } else if (text[at] == '\\' && text[at + 1] && strchr("\r\n", text[at + 1])) {
            length = span_whole_line(text, at).end - at;
        } else if (g_ascii_isspace(text[at])) {
            length = 1;
            if (text_is_line_end(text + at) && !open->len)
                end_statement(tokens, at, token.line);
        } else {
            token.kind = kind_at(text + at);
            length = token_length(text + at, token.kind);
            if (length == 0)
                return fail_at(error, path, token.line, "bad Python: the string is not closed");
            token.span = (Span){at, at + length};
            g_array_append_val(tokens, token);
            if (!pair_bracket(tokens, open, text, error))
                return fail_in(error, path, token.line);
        }
        for (size_t i = 0; i < length; i++)
            token.line += text_is_line_end(text + at + i);
    }
    if (open->len)
        return fail_at(error, path,
                       g_array_index(tokens, Token, g_array_index(open, guint, open->len - 1)).line,
                       "bad Python: a bracket on this line is not closed");
    end_statement(tokens, at, token.line);
    g_array_append_vals(tokens, &(Token){.kind = TOKEN_END, .span = {at, at}, .line = token.line}, 1);
    return true;
}

GArray *python_tokenize(const char *path, const char *text, GError **error)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    return scan(path, text, tokens, error) ? g_steal_pointer(&tokens) : NULL;
}
