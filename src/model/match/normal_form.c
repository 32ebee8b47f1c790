#include "model/match/normal_form.h"

#include "base/ascii.h"
#include "base/text.h"
#include "model/match/facets.h"

enum { LONGEST_NUMBER = 128 };

char *normal_form_composed(const char *text)
{
    if (ascii_is_all(text) || !g_utf8_validate(text, -1, NULL))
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

/* The exponent needs its sign, which programs write, since 12e3 may be a hash. */
static bool is_scientific(const char *text)
{
    const char *exponent = strpbrk(text, "eE");
    if (!exponent || (exponent[1] != '-' && exponent[1] != '+'))
        return false;
    return g_regex_match_simple("^-?\\d(\\.\\d{1,17})?[eE][-+]\\d\\d?\\z", text, G_REGEX_RAW, 0);
}

static char *without_exponent(const char *text)
{
    const char *exponent = strpbrk(text, "eE");
    const char *point = strchr(text, '.');
    gint64 decimals = point ? exponent - point - 1 : 0;
    decimals -= g_ascii_strtoll(exponent + 1, NULL, 10);
    g_autofree char *format = g_strdup_printf("%%.%df", (int)MAX(decimals, 1));
    char digits[LONGEST_NUMBER];
    g_ascii_formatd(digits, sizeof digits, format, g_ascii_strtod(text, NULL));
    size_t length = strlen(digits);
    while (digits[length - 1] == '0')
        length--;
    if (digits[length - 1] == '.')
        length--;
    return g_strndup(digits, length);
}

char *normal_form_number(const char *key, const char *value)
{
    size_t length = integer_length(value);
    if (!length || !value[length] || is_name(key))
        return NULL;
    if (is_zero_fraction(value + length))
        return g_strndup(value, length);
    return is_scientific(value) ? without_exponent(value) : NULL;
}

char *normal_form_simple(const char *key, const char *value)
{
    const char *constant = find_constant(value);
    if (constant && !is_name(key))
        return g_strdup(constant);
    return normal_form_number(key, value);
}

char *normal_form_of(const char *key, const char *value)
{
    char *simple = normal_form_simple(key, value);
    return simple ? simple : normal_form_composed(value);
}

bool normal_form_may_vary(const char *text)
{
    return integer_length(text) || find_constant(text) || !ascii_is_all(text);
}

bool normal_form_is_same(const char *key, const char *a, const char *b)
{
    g_autofree char *unified_a = normal_form_of(key, a);
    g_autofree char *unified_b = normal_form_of(key, b);
    return g_str_equal(text_or(unified_a, a), text_or(unified_b, b));
}
