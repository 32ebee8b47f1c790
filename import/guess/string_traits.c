#include "import/guess/string_traits.h"

/* A test's parameters may hold any text, so only what comes before them tells. */
#define BEFORE_PARAMETERS "^[^[]*"

static const char *const trait_regexes[TRAIT_COUNT] = {
    [TRAIT_NAME] = "^(?!https?:)[^\\s[]*[A-Za-z][^\\s[]*(?:\\[|\\s*$| :: )",
    [TRAIT_TEST_NAME] = "^[^\\s[]*(?:[Tt]est|::)[^\\s[]*(?:\\[|\\s*$)",
    [TRAIT_REGEX] = "^\\^|\\$$|" BEFORE_PARAMETERS "(?:\\.[*+]|\\\\[^A-Za-z]|\\\\[dw][+*]|\\|)",
    [TRAIT_GLOB] = BEFORE_PARAMETERS "\\*",
    [TRAIT_FRAGMENT] = "^[A-Z]\\w*::test|" BEFORE_PARAMETERS "(?:[^_]_|\\[[^]]*)$",
    [TRAIT_NODE_ID] = BEFORE_PARAMETERS "\\.py::",
    [TRAIT_IN_MODULE] = "^(?:\\w+\\.)+(?!py::)[a-z_]\\w*::\\w+(?:\\[|$)",
    [TRAIT_METHOD] = "^[A-Z]\\w*\\.test",
    [TRAIT_PYTHON_FILE] = "\\.py['\"]?$",
    [TRAIT_STATUS] = "^" STATUS_WORDS "$",
    [TRAIT_REQUIREMENT] = "^[A-Za-z][\\w.-]* ?[<>=!~]=? ?\\d",
};

void string_traits_add(StringTraits *traits, const char *text)
{
    static GRegex *compiled[TRAIT_COUNT];
    traits->total++;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++) {
        if (!compiled[trait])
            compiled[trait] = g_regex_new(trait_regexes[trait], G_REGEX_RAW, 0, NULL);
        traits->counts[trait] += g_regex_match(compiled[trait], text, 0, NULL);
    }
}

void string_traits_merge(StringTraits *traits, const StringTraits *more)
{
    traits->total += more->total;
    for (Trait trait = 0; trait < TRAIT_COUNT; trait++)
        traits->counts[trait] += more->counts[trait];
}

bool string_traits_mostly(const StringTraits *traits, Trait trait)
{
    return 2 * traits->counts[trait] > traits->total;
}

/* Most patterns are plain names too, so a few that are not are enough. Fewer may be slips. */
static bool is_common(const StringTraits *traits, Trait trait)
{
    const guint strings_for_one = 10;
    return traits->counts[trait] > 0 && traits->counts[trait] * strings_for_one >= traits->total;
}

Matching string_traits_matching(const StringTraits *traits)
{
    if (is_common(traits, TRAIT_REGEX))
        return MATCHES_REGEX;
    if (is_common(traits, TRAIT_GLOB))
        return MATCHES_GLOB;
    if (is_common(traits, TRAIT_FRAGMENT))
        return MATCHES_SUBSTRING;
    return MATCHES_EXACT;
}

Against string_traits_against(const StringTraits *traits)
{
    if (string_traits_mostly(traits, TRAIT_NODE_ID))
        return AGAINST_NODE_ID;
    if (string_traits_mostly(traits, TRAIT_IN_MODULE))
        return AGAINST_MODULE;
    if (string_traits_mostly(traits, TRAIT_METHOD))
        return AGAINST_METHOD;
    return AGAINST_ANY;
}

ListStatus status_in_name(const char *name)
{
    /* The first that fits is taken. */
    static const struct {
        const char *regex;
        ListStatus status;
    } signs[] = {
        {"(?:^|[^a-z])(?:un|not?_?|never_?|dont_?)(?:skip|x?fail|exclu|ignor)", STATUS_NONE},
        {"skip|exclu[ds]|disabl|(?:un|not_?)supported|ignor|(?:block|black|deny)_?list|crash|waive|xpass|"
         "quarantin|deselect",
         STATUS_SKIP},
        {"flak[ey]", STATUS_FLAKY},
        {"fail|broken", STATUS_XFAIL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (g_regex_match_simple(signs[i].regex, name, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return signs[i].status;
    return STATUS_NONE;
}
