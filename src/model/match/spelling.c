#include "model/match/spelling.h"

#include "base/text.h"
#include "model/match/facets.h"

char *spelling_compose(const char *text)
{
    if (g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL))
        return NULL;
    return g_utf8_normalize(text, -1, G_NORMALIZE_NFC);
}

static const char *find_constant(const char *text)
{
    static const char *const constants[] = {"true", "false", "none"};
    for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
        if (g_ascii_strcasecmp(text, constants[i]) == 0)
            return constants[i];
    return NULL;
}

/* The length of the sign and the digits that the text starts with; 0 without digits. */
static size_t integer_length(const char *text)
{
    size_t sign = *text == '-' ? 1 : 0;
    if (!g_ascii_isdigit(text[sign]))
        return 0;
    return sign + strspn(text + sign, G_CSET_DIGITS);
}

/* Any other fraction keeps its zeros, since 3.10 and 3.1 are different versions. */
static bool is_zero_fraction(const char *text)
{
    return g_str_has_prefix(text, ".0") && !text[1 + strspn(text + 1, "0")];
}

/* Two tests, or two samples, may well be called 1 and 1.0. */
static bool is_name(const char *key)
{
    return facet_key_is_built_in(key) || g_str_equal(key, "sample");
}

char *spelling_simplify(const char *key, const char *value)
{
    size_t length = integer_length(value);
    if (length && is_zero_fraction(value + length) && !is_name(key))
        return g_strndup(value, length);
    const char *constant = find_constant(value);
    return constant && !is_name(key) ? g_strdup(constant) : NULL;
}

char *spelling_unify(const char *key, const char *value)
{
    char *simple = spelling_simplify(key, value);
    return simple ? simple : spelling_compose(value);
}

bool spelling_may_vary(const char *text)
{
    return integer_length(text) || find_constant(text) || !g_str_is_ascii(text);
}

bool spelling_is_same(const char *key, const char *a, const char *b)
{
    g_autofree char *unified_a = spelling_unify(key, a);
    g_autofree char *unified_b = spelling_unify(key, b);
    return g_str_equal(text_or(unified_a, a), text_or(unified_b, b));
}
