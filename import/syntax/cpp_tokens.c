#include "import/syntax/cpp_tokens.h"

#include "base/text.h"

enum { LONGEST_RAW_DELIMITER = 16 };

static size_t line_end_length(const char *at)
{
    if (at[0] == '\r' && at[1] == '\n')
        return 2;
    return *at == '\n' || *at == '\r';
}

/* Compilers allow blanks between the backslash and the line end. */
static const char *skip_splices(const char *at)
{
    while (*at == '\\') {
        const char *end = at + 1 + strspn(at + 1, " \t");
        if (!line_end_length(end))
            break;
        at = end + line_end_length(end);
    }
    return at;
}

static const char *next(const char *at)
{
    return skip_splices(at + 1);
}

static void move_to(CppLexer *lexer, const char *end)
{
    for (; lexer->at < end; lexer->at++)
        lexer->line += text_is_line_end(lexer->at);
}

static Span span_to(const CppLexer *lexer, const char *end)
{
    return (Span){(size_t)(lexer->at - lexer->text), (size_t)(end - lexer->text)};
}

/* NULL if it does not end. */
static const char *find_comment_end(const char *start)
{
    const char *at = next(start);
    if (*at == '/') {
        while (*at && !line_end_length(at))
            at = next(at);
        return at;
    }
    for (at = next(at); *at; at = next(at))
        if (*at == '*' && *next(at) == '/')
            return next(at) + 1;
    return NULL;
}

static bool skip_space(CppLexer *lexer, GError **error)
{
    for (;;) {
        move_to(lexer, skip_splices(lexer->at));
        const char *at = lexer->at;
        if (g_ascii_isspace(*at) || *at == '\v') {
            lexer->starts_line |= line_end_length(at) > 0;
            move_to(lexer, at + 1);
            continue;
        }
        if (*at != '/' || (*next(at) != '/' && *next(at) != '*'))
            return true;
        const char *end = find_comment_end(at);
        if (!end)
            return fail(error, "a comment does not end");
        Span comment = span_to(lexer, end);
        g_array_append_val(lexer->comments, comment);
        move_to(lexer, end);
    }
}

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static const char *find_name_end(const char *start)
{
    const char *last = start;
    while (is_name_byte(*next(last)))
        last = next(last);
    return last + 1;
}

/* Digits may be separated by quotes. */
static const char *find_number_end(const char *start)
{
    const char *last = start;
    for (const char *at = next(last);; at = next(last)) {
        bool is_sign = (*at == '+' || *at == '-') && strchr("eEpP", *last);
        bool is_separator = *at == '\'' && is_name_byte(*next(at));
        if (!is_name_byte(*at) && *at != '.' && !is_sign && !is_separator)
            return last + 1;
        last = at;
    }
}

/* NULL if it does not end on its line. */
static const char *find_quoted_end(const char *quote)
{
    for (const char *at = next(quote); *at && !line_end_length(at); at = next(at)) {
        if (*at == *quote)
            return at + 1;
        if (*at == '\\' && *next(at))
            at = next(at);
    }
    return NULL;
}

/* NULL if it does not end. */
static const char *find_raw_end(const char *quote)
{
    size_t length = strcspn(quote + 1, "()\\ \t\r\n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return NULL;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, quote + 1);
    const char *found = strstr(quote + 1 + length, closing);
    return found ? found + strlen(closing) : NULL;
}

static const char *join_lines(CppLexer *lexer, const char *end)
{
    g_string_truncate(lexer->word, 0);
    for (const char *at = lexer->at; at < end; at = next(at))
        g_string_append_c(lexer->word, *at);
    return lexer->word->str;
}

static void take(CppLexer *lexer, CppToken *token, CppKind kind, const char *end)
{
    token->kind = kind;
    token->span = span_to(lexer, end);
    token->text = g_string_chunk_insert(lexer->strings, join_lines(lexer, end));
    move_to(lexer, end);
}

static bool take_quoted(CppLexer *lexer, CppToken *token, const char *quote)
{
    const char *end = *quote == '"' || *quote == '\'' ? find_quoted_end(quote) : NULL;
    if (end)
        take(lexer, token, *quote == '"' ? CPP_STRING : CPP_CHARACTER, end);
    return end != NULL;
}

/* Line splices mean nothing in it. */
static bool take_raw(CppLexer *lexer, CppToken *token, const char *quote, GError **error)
{
    const char *end = find_raw_end(quote);
    if (!end)
        return fail(error, "a raw string does not end");
    g_string_append_len(lexer->word, quote, end - quote);
    token->kind = CPP_STRING;
    token->span = span_to(lexer, end);
    token->text = g_string_chunk_insert(lexer->strings, lexer->word->str);
    move_to(lexer, end);
    return true;
}

static bool take_name_or_literal(CppLexer *lexer, CppToken *token, GError **error)
{
    static const char *const prefixes[] = {"L", "u", "U", "u8", NULL};
    static const char *const raw_prefixes[] = {"R", "LR", "uR", "UR", "u8R", NULL};
    const char *end = find_name_end(lexer->at);
    const char *after = skip_splices(end);
    if (*after == '"' && g_strv_contains(raw_prefixes, join_lines(lexer, end)))
        return take_raw(lexer, token, after, error);
    bool is_prefix = (*after == '"' || *after == '\'') && g_strv_contains(prefixes, join_lines(lexer, end));
    if (!is_prefix || !take_quoted(lexer, token, after))
        take(lexer, token, CPP_NAME, end);
    return true;
}

bool cpp_lexer_next(CppLexer *lexer, CppToken *token, GError **error)
{
    lexer->starts_line = lexer->at == text_skip_bom(lexer->text);
    bool ok = skip_space(lexer, error);
    *token = (CppToken){.text = "", .line = lexer->line};
    const char *at = lexer->at;
    if (!ok || !*at)
        return ok;
    if (g_ascii_isdigit(*at) || (*at == '.' && g_ascii_isdigit(*next(at))))
        take(lexer, token, CPP_NUMBER, find_number_end(at));
    else if (is_name_byte(*at))
        return take_name_or_literal(lexer, token, error);
    else if (!take_quoted(lexer, token, at))
        take(lexer, token, CPP_PUNCTUATOR, at + 1);
    return true;
}
