#include "import/syntax/python_tokens.h"

#include "base/text.h"
#include "import/syntax/python_encoding.h"
#include "import/syntax/python_strings.h"

#define DIGITS G_CSET_DIGITS "_"

/* The first is Python's own limit. */
enum { MOST_BRACKETS = 200, TAB_COLUMNS = 8, FIRST_TOKENS = 1024 };

static const PyWord plain_value = {.traits = WORD_VALUE};
static const PyWord no_word = {0};

typedef struct {
    const char *text, *at;
    unsigned line;
    Indent indent;
    bool is_in_statement;
    GArray *tokens; /* longer than `count`, as appending one at a time is slow */
    guint count;
    guint open[MOST_BRACKETS]; /* the indexes of the brackets that are not closed yet */
    guint depth;
} Tokenizer;

/* A keyword may follow without a space, as in `1if x else 2`. */
static size_t number_length(const char *start)
{
    const char *at = start;
    if (at[0] == '0' && at[1] && strchr("xXoObB", at[1]))
        return 2 + strspn(at + 2, g_ascii_tolower(at[1]) == 'x' ? DIGITS "abcdefABCDEF" : DIGITS);
    at += strspn(at, DIGITS);
    if (*at == '.')
        at += 1 + strspn(at + 1, DIGITS);
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at[1] == '-' || at[1] == '+' ? at + 2 : at + 1;
        if (g_ascii_isdigit(*exponent))
            at = exponent + strspn(exponent, DIGITS);
    }
    if (*at == 'j' || *at == 'J')
        at++;
    return (size_t)(at - start);
}

static Token *token_at(const Tokenizer *tokenizer, guint index)
{
    return &g_array_index(tokenizer->tokens, Token, index);
}

static void add_token(Tokenizer *tokenizer, TokenKind kind, const PyWord *word, size_t length)
{
    if (tokenizer->count == tokenizer->tokens->len)
        g_array_set_size(tokenizer->tokens, 2 * tokenizer->count + FIRST_TOKENS);
    size_t start = (size_t)(tokenizer->at - tokenizer->text);
    *token_at(tokenizer, tokenizer->count++) = (Token){
        .kind = kind,
        .line = tokenizer->line,
        .span = {start, start + length},
        .word = word,
        .depth = tokenizer->depth,
        .indent = tokenizer->indent,
    };
    tokenizer->at += length;
    tokenizer->is_in_statement = kind != TOKEN_NEWLINE;
}

static bool pair_bracket(Tokenizer *tokenizer, const PyWord *bracket, GError **error)
{
    static const char openers[] = "([{", closers[] = ")]}";
    if (bracket->traits & WORD_OPENS) {
        if (tokenizer->depth == MOST_BRACKETS)
            return fail(error, "the Python nests deeper than the limit of %d", MOST_BRACKETS);
        tokenizer->open[tokenizer->depth++] = tokenizer->count;
        return true;
    }
    Token *opener = tokenizer->depth ? token_at(tokenizer, tokenizer->open[--tokenizer->depth]) : NULL;
    if (!opener || *opener->word->text != openers[strchr(closers, *bracket->text) - closers])
        return fail(error, "bad Python: '%s' closes no bracket of its kind", bracket->text);
    opener->partner = tokenizer->count;
    return true;
}

static bool take_symbol(Tokenizer *tokenizer, GError **error)
{
    const PyWord *symbol = python_symbol(tokenizer->at);
    if (!symbol && g_ascii_isgraph(*tokenizer->at))
        return fail(error, "bad Python: there is a stray '%c'", *tokenizer->at);
    if (!symbol)
        return fail(error, "bad Python: there is a stray control character");
    if ((symbol->traits & (WORD_OPENS | WORD_CLOSES)) && !pair_bracket(tokenizer, symbol, error))
        return false;
    add_token(tokenizer, TOKEN_SYMBOL, symbol, symbol->text[1] ? strlen(symbol->text) : 1);
    return true;
}

static bool take_string(Tokenizer *tokenizer, GError **error)
{
    const char *start = tokenizer->at;
    size_t length = python_string_length(start);
    if (length == 0)
        return fail(error, "bad Python: the string is not closed");
    add_token(tokenizer, TOKEN_STRING, &plain_value, length);
    bool has_line_break = memchr(start, '\n', length) || memchr(start, '\r', length);
    for (size_t i = 0; has_line_break && i < length; i++)
        tokenizer->line += text_is_line_end(start + i);
    return true;
}

static bool take_token(Tokenizer *tokenizer, GError **error)
{
    const char *at = tokenizer->at;
    if (g_ascii_isdigit(at[0]) || (at[0] == '.' && g_ascii_isdigit(at[1]))) {
        add_token(tokenizer, TOKEN_NUMBER, &plain_value, number_length(at));
        return true;
    }
    size_t length = python_word_length(at);
    if ((at[length] == '"' || at[length] == '\'') && python_is_at_string(at))
        return take_string(tokenizer, error);
    if (length == 0)
        return take_symbol(tokenizer, error);
    const PyWord *keyword = python_keyword(at, length);
    add_token(tokenizer, TOKEN_NAME, keyword ? keyword : &plain_value, length);
    return true;
}

static void take_indent(Tokenizer *tokenizer)
{
    Indent indent = {0};
    for (const char *at = tokenizer->at;; at++) {
        if (*at == ' ') {
            indent = (Indent){indent.narrow + 1, indent.wide + 1};
        } else if (*at == '\t') {
            indent = (Indent){indent.narrow + 1, (indent.wide / TAB_COLUMNS + 1) * TAB_COLUMNS};
        } else if (*at == '\f') {
            indent = (Indent){0};
        } else {
            tokenizer->at = at;
            tokenizer->indent = indent;
            return;
        }
    }
}

static void take_line_end(Tokenizer *tokenizer)
{
    if (tokenizer->at[0] == '\r' && tokenizer->at[1] == '\n')
        tokenizer->at++;
    tokenizer->at++;
    tokenizer->line++;
}

static void end_statement(Tokenizer *tokenizer)
{
    if (tokenizer->is_in_statement && !tokenizer->depth)
        add_token(tokenizer, TOKEN_NEWLINE, &no_word, 0);
}

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

static bool scan(Tokenizer *tokenizer, GError **error)
{
    take_indent(tokenizer);
    for (char c; (c = *tokenizer->at);) {
        if (c == ' ' || c == '\t' || c == '\f') {
            tokenizer->at++;
        } else if (c == '#') {
            tokenizer->at += strcspn(tokenizer->at, "\r\n");
        } else if (is_line_break(c)) {
            end_statement(tokenizer);
            take_line_end(tokenizer);
            if (!tokenizer->is_in_statement)
                take_indent(tokenizer);
        } else if (c == '\\' && is_line_break(tokenizer->at[1])) {
            tokenizer->at++;
            take_line_end(tokenizer);
            if (!tokenizer->is_in_statement && !tokenizer->indent.narrow)
                take_indent(tokenizer);
        } else if (!take_token(tokenizer, error)) {
            return false;
        }
    }
    if (!tokenizer->depth)
        return true;
    tokenizer->line = token_at(tokenizer, tokenizer->open[tokenizer->depth - 1])->line;
    return fail(error, "bad Python: a bracket on this line is not closed");
}

GArray *python_tokenize(const char *path, const char *text, GError **error)
{
    g_autoptr(GArray) tokens = g_array_new(FALSE, FALSE, sizeof(Token));
    Tokenizer tokenizer = {.text = text, .at = text_skip_bom(text), .line = 1, .tokens = tokens};
    if (!scan(&tokenizer, error)) {
        fail_in(error, path, tokenizer.line);
        return NULL;
    }
    end_statement(&tokenizer);
    tokenizer.indent = (Indent){0};
    add_token(&tokenizer, TOKEN_END, &no_word, 0);
    g_array_set_size(tokens, tokenizer.count);
    return g_steal_pointer(&tokens);
}

GArray *python_tokenize_encoded(const char *path, const char *text, const char *encoding, GError **error)
{
    if (!encoding)
        return python_tokenize(path, text, error);
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree char *decoded = python_decode(path, text, encoding, offsets, error);
    GArray *tokens = decoded ? python_tokenize(path, decoded, error) : NULL;
    const size_t *original = (size_t *)offsets->data;
    for (guint i = 0; tokens && i < tokens->len; i++) {
        Span *span = &g_array_index(tokens, Token, i).span;
        *span = (Span){original[span->start], original[span->end]};
    }
    return tokens;
}
