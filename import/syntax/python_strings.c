#include "import/syntax/python_strings.h"

#include "base/text.h"

/* Python's own limit on f-strings inside f-strings is 150. */
enum { MOST_NESTED_FIELDS = 200 };

typedef struct {
    const char *quote; /* the opening one */
    size_t quote_length;
    bool is_raw, has_fields;
} Literal;

static size_t prefix_length(const char *at)
{
    return *at == '"' || *at == '\'' ? 0 : strspn(at, "rRbBuUfFtT");
}

static size_t quote_length(const char *at)
{
    return at[1] == at[0] && at[2] == at[0] ? 3 : 1;
}

bool python_is_at_string(const char *at)
{
    size_t prefix = prefix_length(at);
    return prefix <= 2 && (at[prefix] == '"' || at[prefix] == '\'');
}

static Literal literal_at(const char *start)
{
    const char *quote = start + prefix_length(start);
    Literal literal = {.quote = quote, .quote_length = quote_length(quote)};
    for (const char *letter = start; letter < quote; letter++) {
        literal.is_raw |= strchr("rR", *letter) != NULL;
        literal.has_fields |= strchr("fFtT", *letter) != NULL;
    }
    return literal;
}

static bool is_closing_quote(const Literal *literal, const char *at)
{
    return *at == *literal->quote && strncmp(at, literal->quote, literal->quote_length) == 0;
}

/* Each skip_ function returns what follows the part that starts at `at`, or NULL if that is not closed. */

static const char *skip_escape(const Literal *literal, const char *at)
{
    if (literal->has_fields && !literal->is_raw && g_str_has_prefix(at, "\\N{")) {
        const char *close = strchr(at, '}');
        return close ? close + 1 : NULL;
    }
    if (g_str_has_prefix(at, "\\\r\n"))
        return at + strlen("\\\r\n");
    /* A backslash does not take a brace's meaning away. */
    return strchr("{}", at[1]) ? at + 1 : at + 2;
}

static const char *skip_string(const char *at, int depth);
static const char *skip_field(const Literal *literal, const char *at, int depth);

/* From a field's colon to its closing brace. This is text again, so `#` and the other quote mean nothing. */
static const char *skip_format(const Literal *literal, const char *at, int depth)
{
    while (at && *at && !is_closing_quote(literal, at)) {
        if (*at == '}')
            return at + 1;
        if (*at == '{')
            at = skip_field(literal, at, depth + 1);
        else if (*at == '\\')
            at = skip_escape(literal, at);
        else
            at++;
    }
    return NULL;
}

/* Since Python 3.12 a field may hold any code: strings in the same quotes, comments and line breaks. */
static const char *skip_field(const Literal *literal, const char *at, int depth)
{
    if (depth > MOST_NESTED_FIELDS)
        return NULL;
    int brackets = 0;
    at++;
    while (at && *at) {
        if (brackets == 0 && (*at == ':' || *at == '}'))
            return skip_format(literal, at, depth);
        if (strchr("([{", *at))
            brackets++;
        if (strchr(")]}", *at))
            brackets--;
        if (*at == '#')
            at += strcspn(at, "\r\n");
        else if (python_is_at_string(at))
            at = skip_string(at, depth + 1);
        else
            at += MAX(python_word_length(at), 1);
    }
    return NULL;
}

static const char *skip_string(const char *at, int depth)
{
    Literal literal = literal_at(at);
    at = literal.quote + literal.quote_length;
    while (at && *at) {
        if (is_closing_quote(&literal, at))
            return at + literal.quote_length;
        if (literal.quote_length == 1 && (*at == '\r' || *at == '\n'))
            return NULL;
        if (*at == '\\')
            at = skip_escape(&literal, at);
        else if (!literal.has_fields || *at != '{')
            at += 1 + strcspn(at + 1, "\"'\\{\r\n");
        else if (at[1] == '{')
            at += 2;
        else
            at = skip_field(&literal, at, depth);
    }
    return NULL;
}

size_t python_string_length(const char *start)
{
    const char *end = skip_string(start, 0);
    return end ? (size_t)(end - start) : 0;
}

/* For `\xNN` and `\uNNNN`. Gives the length of the escape; 0 for any other, or if no text can hold it. */
static size_t decode_code_point(const char *escape, GString *value)
{
    if (escape[1] != 'x' && escape[1] != 'u')
        return 0;
    size_t count = escape[1] == 'x' ? 2 : 4;
    g_autofree char *digits = g_strndup(escape + 2, count);
    if (strspn(digits, G_CSET_DIGITS "abcdefABCDEF") != count)
        return 0;
    gunichar c = (gunichar)g_ascii_strtoull(digits, NULL, 16);
    if (!c || !g_unichar_validate(c))
        return 0;
    g_string_append_unichar(value, c);
    return 2 + count;
}

bool python_decode_string(const char *text, Span token, GString *value)
{
    static const char escapes[] = "\\'\"ntr", meanings[] = "\\'\"\n\t\r";
    Literal literal = literal_at(text + token.start);
    const char *end = text + token.end - literal.quote_length;
    for (const char *at = literal.quote + literal.quote_length; at < end; at++) {
        size_t plain = strcspn(at, "\"'\\{}\r");
        g_string_append_len(value, at, (gssize)plain);
        at += plain;
        if (at == end)
            break;
        if (literal.has_fields && strchr("{}", *at))
            return false;
        if (*at == '\r') {
            if (text_is_line_end(at))
                g_string_append_c(value, '\n');
            continue;
        }
        if (*at != '\\' || literal.is_raw) {
            g_string_append_c(value, *at);
            continue;
        }
        const char *escape = strchr(escapes, at[1]);
        if (escape) {
            g_string_append_c(value, meanings[escape - escapes]);
            at++;
        } else if (at[1] == '\r' || at[1] == '\n') {
            at += g_str_has_prefix(at + 1, "\r\n") ? 2 : 1;
        } else if (strchr("abfvxuUN01234567", at[1])) {
            size_t length = decode_code_point(at, value);
            if (!length)
                return false;
            at += length - 1;
        } else {
            g_string_append_c(value, *at);
        }
    }
    return true;
}

char *python_quote(const char *text, char quote)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *literal = g_string_new(NULL);
    g_string_append_c(literal, quote);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (*at == quote || *at == '\\')
            g_string_append_printf(literal, "\\%c", *at);
        else if (c == '\n')
            g_string_append(literal, "\\n");
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(literal, "\\x%02x", c);
        else if (text_is_unprintable(c))
            g_string_append_printf(literal, "\\u%04x", c);
        else
            g_string_append_unichar(literal, c);
    }
    g_string_append_c(literal, quote);
    return g_string_free(literal, FALSE);
}

char python_quote_of(const char *start)
{
    return start[strcspn(start, "'\"")] == '\'' ? '\'' : '"';
}
