#include "import/syntax/python_check.h"

#include "base/text.h"

typedef struct {
    Indent indent;
    const Token *previous; /* the first token of the block's last statement so far, or NULL */
} OpenBlock;

typedef struct {
    const char *path, *text;
    GError **error;
    GArray *blocks;
    const Token *bare_heading; /* the line before, if it ends with its colon */
} SyntaxCheck;

static bool refuse(const SyntaxCheck *check, const Token *token, const char *why)
{
    return fail_at(check->error, check->path, token->line, "bad Python: %s", why);
}

static bool refuse_token(const SyntaxCheck *check, const Token *token)
{
    const size_t most_quoted = 30;
    if (token->kind >= TOKEN_NEWLINE)
        return refuse(check, token, "the statement ends too early");
    g_autofree char *written = span_text(check->text, token->span);
    g_autofree char *quoted = text_summary(written, most_quoted);
    return fail_at(check->error, check->path, token->line, "bad Python: '%s' cannot stand here", quoted);
}

static bool is_name(const SyntaxCheck *check, const Token *token, const char *name)
{
    size_t length = token->span.end - token->span.start;
    return length == strlen(name) && memcmp(check->text + token->span.start, name, length) == 0;
}

static bool may_be_match_heading(const SyntaxCheck *check, const Token *first)
{
    return is_name(check, first, "match") || is_name(check, first, "case");
}

static bool is_dots(const Token *token)
{
    return token_is(token, ".") || token_is(token, "...");
}

static bool follows_traits(const Token *before, const Token *token)
{
    if (token_has(before, WORD_ENDS_VALUE))
        return !token_has(token, WORD_NEVER_AFTER_VALUE);
    if (token_has(before, WORD_NEEDS_VALUE_AFTER))
        return token_has(token, WORD_STARTS_VALUE);
    return !token_has(token, WORD_NEEDS_VALUE_BEFORE);
}

static bool may_start_statement(const Token *before)
{
    return token_is(before, ";") || token_is(before, ":") || token_is(before, "async");
}

/* The neighbours that Python allows although their traits do not. */
static bool is_special_pair(const SyntaxCheck *check, const Token *before, const Token *token)
{
    if (before->kind == TOKEN_STRING)
        return token->kind == TOKEN_STRING;
    if (token_is(token, ","))
        return token_is(before, ":") || token_is(before, "*") || token_is(before, "/");
    if (token_is(before, ","))
        return token_is(token, "in") || (!token->depth && (token_is(token, "=") || token_is(token, "as")));
    if (token_is(before, "not"))
        return token_is(token, "in");
    return !before->depth && (may_be_match_heading(check, before) || is_name(check, before, "type"));
}

static bool may_be_neighbours(const SyntaxCheck *check, const Token *before, const Token *token)
{
    if (token_has(token, WORD_ONLY_STARTS_STATEMENT))
        return !token->depth && may_start_statement(before);
    if (token_is(before, "."))
        return token->kind == TOKEN_NAME && !*token->word->text;
    if (token_is(before, "async"))
        return token_is(token, "for");
    if (token_is(token, ";") && token->depth)
        return false;
    return follows_traits(before, token) || is_special_pair(check, before, token);
}

/* Steps over the dots of `from ..module import name`, which are no operators. */
static const Token *skip_relative_dots(const Token *token)
{
    if (token_is(token, "from") && is_dots(token + 1)) {
        token++;
        while (is_dots(token))
            token++;
    }
    return token;
}

/* Gives the line's TOKEN_NEWLINE, or NULL. */
static const Token *check_words(const SyntaxCheck *check, const Token *first)
{
    if (token_has(first, WORD_NEEDS_VALUE_BEFORE) && !token_is(first, "@")) {
        refuse_token(check, first);
        return NULL;
    }
    const Token *before = skip_relative_dots(first);
    while (before->kind != TOKEN_NEWLINE) {
        const Token *token = before + 1;
        if (!may_be_neighbours(check, before, token)) {
            refuse_token(check, token);
            return NULL;
        }
        before = skip_relative_dots(token);
    }
    return before;
}

static bool has_outside_brackets(const Token *first, const Token *end, const char *word)
{
    for (const Token *token = first; token < end; token++)
        if (!token->depth && g_str_equal(token->word->text, word))
            return true;
    return false;
}

static bool check_heading(SyntaxCheck *check, const Token *first, const Token *end)
{
    check->bare_heading = token_is(end - 1, ":") ? first : NULL;
    if (!token_has(first, WORD_STARTS_HEADING))
        return !check->bare_heading || may_be_match_heading(check, first) || refuse_token(check, end);
    if (!check->bare_heading && !has_outside_brackets(first, end, ":"))
        return refuse(check, end, "the heading has no ':'");
    const Token *keyword = token_is(first, "async") ? first + 1 : first;
    if (!token_is(keyword, "def") && !token_is(keyword, "class"))
        return true;
    if (keyword[1].kind != TOKEN_NAME || *keyword[1].word->text)
        return refuse_token(check, keyword + 1);
    const Token *next = keyword + 2;
    bool is_bare_class = token_is(keyword, "class") && token_is(next, ":");
    return token_is(next, "(") || token_is(next, "[") || is_bare_class || refuse_token(check, next);
}

static bool is_any(const Token *token, const char *const *words)
{
    return token && g_strv_contains(words, token->word->text);
}

#define IS_ANY(token, ...) is_any(token, (const char *const[]){__VA_ARGS__, NULL})

/* Both are the first tokens of statements in one block. Either is NULL at that end of the block. */
static bool check_order(const SyntaxCheck *check, const Token *previous, const Token *next)
{
    if (previous && token_is(previous, "@") && !IS_ANY(next, "@", "def", "class", "async"))
        return refuse(check, previous, "no function or class follows the decorator");
    if (previous && token_is(previous, "try") && !IS_ANY(next, "except", "finally"))
        return refuse(check, previous, "'try' has no 'except' or 'finally'");
    bool fits = true;
    if (!next)
        return true;
    if (token_is(next, "elif"))
        fits = IS_ANY(previous, "if", "elif");
    else if (token_is(next, "else"))
        fits = IS_ANY(previous, "if", "elif", "for", "async", "while", "except");
    else if (token_is(next, "except"))
        fits = IS_ANY(previous, "try", "except");
    else if (token_is(next, "finally"))
        fits = IS_ANY(previous, "try", "except", "else");
    return fits || refuse_token(check, next);
}

static OpenBlock *innermost(const SyntaxCheck *check)
{
    return &g_array_index(check->blocks, OpenBlock, check->blocks->len - 1);
}

/* Opens or closes blocks, so that the innermost is that of the line. */
static bool check_indent(const SyntaxCheck *check, const Token *first)
{
    Indent indent = first->indent;
    if (check->bare_heading) {
        if (indent.wide <= innermost(check)->indent.wide)
            return refuse(check, check->bare_heading, "nothing is indented under the heading");
        if (indent.narrow <= innermost(check)->indent.narrow)
            return refuse(check, first, "the indentation mixes tabs and spaces");
        g_array_append_vals(check->blocks, &(OpenBlock){.indent = indent}, 1);
    }
    while (indent.wide < innermost(check)->indent.wide) {
        if (!check_order(check, innermost(check)->previous, NULL))
            return false;
        g_array_set_size(check->blocks, check->blocks->len - 1);
    }
    if (indent.wide != innermost(check)->indent.wide)
        return refuse(check, first, "the indentation fits no block");
    if (indent.narrow != innermost(check)->indent.narrow)
        return refuse(check, first, "the indentation mixes tabs and spaces");
    return true;
}

bool python_check(const char *path, const char *text, const Token *tokens, GError **error)
{
    g_autoptr(GArray) blocks = g_array_new(FALSE, TRUE, sizeof(OpenBlock));
    g_array_set_size(blocks, 1);
    SyntaxCheck check = {.path = path, .text = text, .error = error, .blocks = blocks};
    const Token *first = tokens;
    while (first->kind != TOKEN_END) {
        const Token *end = check_indent(&check, first) ? check_words(&check, first) : NULL;
        if (!end || !check_order(&check, innermost(&check)->previous, first) ||
            !check_heading(&check, first, end))
            return false;
        if (token_is(first, "from") && !has_outside_brackets(first, end, "import"))
            return refuse(&check, first, "'from' has no 'import'");
        innermost(&check)->previous = first;
        first = end + 1;
    }
    return check_indent(&check, first) && check_order(&check, innermost(&check)->previous, NULL);
}
