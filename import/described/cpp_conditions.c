#include "import/described/cpp_conditions.h"

#include "base/text.h"
#include "import/common/formula.h"
#include "import/described/stated_condition.h"
#include "import/gtest/guard.h"

enum { MOST_TOKENS = 200 };

typedef struct {
    const GArray *tokens;
    guint first, end;
} TokenRange;

/* Without blanks, and with `X` for `defined(X)`. */
static char *key_of(TokenRange range)
{
    GString *key = g_string_new(NULL);
    for (guint i = range.first; i < range.end; i++) {
        if (!cpp_is(range.tokens, i, "defined")) {
            g_string_append(key, cpp_token(range.tokens, i)->text);
        } else if (cpp_is(range.tokens, i + 1, "(")) {
            g_string_append(key, cpp_token(range.tokens, i + 2)->text);
            i += 3;
        }
    }
    return g_string_free(key, FALSE);
}

static char *source_of(const CppTranslator *translator, TokenRange range)
{
    if (range.first >= range.end)
        return g_strdup("");
    Span span = {cpp_token(range.tokens, range.first)->span.start,
                 cpp_token(range.tokens, range.end - 1)->span.end};
    g_autofree char *written = span_text(translator->source->text, span);
    return text_on_one_line(written);
}

/* The index of the first `||` or `&&` outside parentheses, or the range's end. */
static guint find_operator(TokenRange range, const char *symbol)
{
    for (guint i = range.first; i + 1 < range.end; i++) {
        if (cpp_is(range.tokens, i, "("))
            i = cpp_find_closing(range.tokens, i);
        else if (cpp_is(range.tokens, i, symbol) && cpp_is(range.tokens, i + 1, symbol))
            return i;
    }
    return range.end;
}

static Condition *find_known(const CppTranslator *translator, TokenRange range)
{
    g_autofree char *key = key_of(range);
    g_autofree char *source = source_of(translator, range);
    Condition *known = stated_condition(translator->description, source);
    if (!known)
        known = stated_condition(translator->description, key);
    if (!known)
        known = gtest_condition_of_macro(key);
    if (!known && g_strv_contains((const char *const[]){"0", "1", "false", "true", NULL}, key))
        known = formula_constant(*key == '1' || *key == 't');
    return known;
}

/* In `!a == b`, the `!` is not about the rest. */
static bool is_one_operand(TokenRange range)
{
    for (guint i = range.first; i < range.end; i++) {
        const CppToken *token = cpp_token(range.tokens, i);
        if (cpp_is(range.tokens, i, "("))
            i = cpp_find_closing(range.tokens, i);
        else if (token->kind == CPP_PUNCTUATOR && !strchr(":.!", *token->text))
            return false;
    }
    return true;
}

static Condition *translate(const CppTranslator *translator, TokenRange range)
{
    Condition *known = find_known(translator, range);
    if (known)
        return known;
    guint at = find_operator(range, "|");
    bool is_or = at < range.end;
    if (!is_or)
        at = find_operator(range, "&");
    bool is_short = range.end - range.first <= MOST_TOKENS;
    if (at < range.end && is_short) {
        Condition *left = translate(translator, (TokenRange){range.tokens, range.first, at});
        Condition *right = translate(translator, (TokenRange){range.tokens, at + 2, range.end});
        return is_or ? formula_or(left, right) : formula_and(left, right);
    }
    TokenRange rest = {range.tokens, range.first + 1, range.end};
    if (is_short && rest.first < rest.end && cpp_is(range.tokens, range.first, "!") && is_one_operand(rest))
        return formula_not(translate(translator, rest));
    rest.end--;
    if (is_short && cpp_is(range.tokens, range.first, "(") &&
        cpp_find_closing(range.tokens, range.first) == rest.end)
        return translate(translator, rest);
    g_autofree char *source = source_of(translator, range);
    return condition_unknown(source);
}

Condition *cpp_formula_of_test(const CppTranslator *translator, const GArray *tokens, guint first, guint end)
{
    return translate(translator, (TokenRange){tokens, first, MAX(first, end)});
}

static Condition *translate_directive(const CppDirective *start, const void *translator)
{
    return cpp_formula_of_test(translator, start->tokens, 0, start->tokens->len);
}

Condition *cpp_formula_of_branch(const CppTranslator *translator, const CppBranch *branch)
{
    return gtest_formula_of_branch(translator->source, branch, translate_directive, translator);
}
