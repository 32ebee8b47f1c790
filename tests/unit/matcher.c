/* An entry that the index loses would look dead, so it is held against trying every entry on every test. */
#include "model/match/matcher.h"
#include "model/match/regex_overrun.h"
#include "model/match/registry.h"
#include "tests/unit/suites.h"

#include "model/match/test_forms.h"

#define PICK(random, choices) (choices)[g_rand_int_range(random, 0, G_N_ELEMENTS(choices))]

static const char *const odd_parts[] = {"A", "e\u0301", "\n", "]", "{", "."};
static const char *const literals[] = {"a", "b", "c", "ab", "bc", "_", "1", "é"};
static const char *const atoms[] = {
    ".",    ".*",    "^",     "$",     "\\A",     "\\z",       "\\b",         "\\d",   "\\.",    "\\n",
    "\\K",  "\\1",   "\\x61", "\\141", "\\p{Ll}", "\\Qa|\\E",  "\\E",         "\\N",   "\\cJ",   "]",
    "{",    "{a}",   "{,2}",  "[ab]",  "[^a]",    "[]a]",      "[^]a]",       "[a|(]", "[\\]a]", "[\\E]a]",
    "(?i)", "(?x) ", "(?m)",  "(?s)",  "(?#a|b)", "(*ACCEPT)", "[[:alpha:]]",
};
static const char *const openers[] = {
    "(", "(", "(?:", "(?:", "(?=", "(?!", "(?<=", "(?<!", "(?>", "(?|", "(?i:", "(?s:", "(?<n>", "(?(?=a)"};
static const char *const repeats[] = {"?", "*", "+", "??", "*+", "+?", "{0}", "{00,2}", "{1}", "{2}", "{1,}"};

static bool one_in(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count) == 0;
}

static void append_regex(GString *regex, GRand *random, int depth)
{
    for (int count = g_rand_int_range(random, 1, 5); count > 0; count--) {
        if (depth > 0 && one_in(random, 4)) {
            g_string_append(regex, PICK(random, openers));
            append_regex(regex, random, depth - 1);
            g_string_append(regex, ")");
        } else {
            g_string_append(regex, one_in(random, 4) ? PICK(random, atoms) : PICK(random, literals));
        }
        if (one_in(random, 5))
            g_string_append(regex, PICK(random, repeats));
        if (one_in(random, 6))
            g_string_append(regex, "|");
    }
}

static char *random_pattern(GRand *random, PatternKind kind)
{
    GString *text = g_string_new(NULL);
    if (kind == PATTERN_REGEX) {
        g_string_append(text, one_in(random, 3) ? "^" : "");
        append_regex(text, random, 2);
        return g_string_free(text, FALSE);
    }
    for (int count = g_rand_int_range(random, 1, kind == PATTERN_GLOB ? 6 : 3); count > 0; count--)
        g_string_append(text, kind == PATTERN_GLOB && one_in(random, 2) ? "*" : PICK(random, literals));
    return g_string_free(text, FALSE);
}

static char *random_value(GRand *random)
{
    if (one_in(random, 20))
        return g_strdup("1.0");
    GString *text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 1, 8); count > 0; count--)
        g_string_append(text, one_in(random, 4) ? PICK(random, odd_parts) : PICK(random, literals));
    return g_string_free(text, FALSE);
}

/* Patterns use their outlines too, so PCRE alone has to say what a regex matches. */
static void test_outline_fits_every_match(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint matches = 0;
    guint ruled_out = 0;
    for (int i = 0; i < (g_test_thorough() ? 100000 : 4000); i++) {
        g_autofree char *text = random_pattern(random, PATTERN_REGEX);
        g_autoptr(Pattern) pattern = pattern_new(PATTERN_REGEX, text, NULL);
        g_autofree char *prefix = pattern ? pattern_prefix(pattern, "name") : NULL;
        for (int j = 0; pattern && j < 60; j++) {
            g_autofree char *value = random_value(random);
            RegexOutcome outcome = regex_search(pattern->regex, value, -1, 0, NULL);
            bool fits = outline_fits(pattern->outline.ways, value);
            if (outcome == REGEX_MATCH && !(fits && g_str_has_prefix(value, prefix)))
                g_error("the outline of '%s' rules out '%s'", text, value);
            if (pattern->outline.is_chain && regex_search_broadly(pattern->regex, value) != outcome)
                g_error("the two searches for '%s' in '%s' differ", text, value);
            matches += outcome == REGEX_MATCH;
            ruled_out += !fits;
        }
    }
    g_assert_cmpuint(matches, >, 20000);
    g_assert_cmpuint(ruled_out, >, 20000);
}

static void test_outlines(void)
{
    static const char *const cases[][2] = {
        {"^(?:.*Foo.*Bar_[0-9]+.*)$", "*Foo*Bar_*"},
        {"test_cast_.*_cpu", "*test_cast_*_cpu"},
        {"^a\\.(b|c)d|e", "a.bd a.cd *e"},
        {"(?:^|_)ab?c(de)*f+g", "a*c*f*g *_a*c*f*g"},
        {"a(?!b|c)(?<=x)d", "*ad"},
        {"a|", "*a *"},
        {"(?i)abc", ""},
    };
    g_autoptr(GRegex) gaps = g_regex_new("\\xff+", G_REGEX_RAW, 0, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) ways = outline_of_regex(cases[i][0]).ways;
        g_autofree char *joined = g_strjoinv(" ", ways);
        g_autofree char *shown = g_regex_replace_literal(gaps, joined, -1, 0, "*", 0, NULL);
        g_assert_cmpstr(shown, ==, cases[i][1]);
    }
}

/* NULL if a regex came out invalid. */
static Selector *random_selector(GRand *random)
{
    static const char *const keys[] = {"name", "name", "test", "suite", "op", "dtype", FORM_ANY, FORM_METHOD};
    static const PatternKind kinds[] = {PATTERN_EXACT, PATTERN_SUBSTRING, PATTERN_GLOB,    PATTERN_GLOB,
                                        PATTERN_REGEX, PATTERN_REGEX,     PATTERN_CASELESS};
    g_autoptr(Selector) selector = selector_new();
    for (int count = g_rand_int_range(random, 1, 4); count > 0; count--) {
        PatternKind kind = PICK(random, kinds);
        g_autofree char *text = random_pattern(random, kind);
        if (!selector_add(selector, PICK(random, keys), kind, text, NULL))
            return NULL;
    }
    return g_steal_pointer(&selector);
}

static void add_random_entry(Registry *registry, GRand *random)
{
    Selector *match = random_selector(random);
    if (!match)
        return;
    Entry *entry = entry_new(EXPECT_SKIP, "list", 1);
    selector_free(entry->match);
    entry->match = match;
    registry_add(registry, entry, NULL);
}

typedef struct {
    guint tried, found, selected;
} IndexTally;

static void check_random_subject(const Registry *registry, const Matcher *matcher, GRand *random,
                                 IndexTally *tally)
{
    g_autofree char *suite = random_value(random);
    g_autofree char *name = random_value(random);
    g_autofree char *id = g_strconcat(suite, "::", name, NULL);
    g_autoptr(Facets) facets = facets_new();
    for (int count = g_rand_int_range(random, 0, 4); count > 0; count--) {
        g_autofree char *value = random_value(random);
        facets_add(facets, one_in(random, 3) ? "dtype" : "op", value);
    }
    Subject subject = {.test = &(Test){id, suite, name}, .layers = {[LAYER_RULES] = facets}};
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    matcher_find(matcher, &subject, found);
    guint next = 0;
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        bool is_found = next < found->len && found->pdata[next] == entry;
        bool selects = entry_selects(entry, &subject) != TRUTH_FALSE;
        if (selects && !is_found)
            g_error("the index loses '%s' for '%s'", entry_describe(entry), id);
        next += is_found;
        tally->selected += selects;
    }
    g_assert_cmpuint(next, ==, found->len);
    tally->found += found->len;
    tally->tried += registry->entries->len;
}

static void test_index_finds_every_match(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    IndexTally tally = {0};
    /* Few entries have rare clues, and many have crowded ones. */
    for (int size = 4; size <= 2048; size *= 2) {
        g_autoptr(Registry) registry = registry_new();
        for (int i = 0; i < size; i++)
            add_random_entry(registry, random);
        g_autoptr(Matcher) matcher = matcher_new(registry->entries, NULL);
        for (int i = 0; i < (g_test_thorough() ? 1000 : 80); i++)
            check_random_subject(registry, matcher, random, &tally);
    }
    g_assert_true(regex_overrun_check(NULL));
    g_assert_cmpuint(tally.selected, >, 10000);
    g_assert_cmpuint(tally.found, <, tally.tried / 2);
}

/* Each suite and each substring is shared by 30 entries. */
static void test_index_tells_crowds_apart(void)
{
    g_autoptr(Registry) registry = registry_new();
    for (int i = 0; i < 900; i++) {
        Entry *entry = entry_new(EXPECT_SKIP, "list", 1);
        g_autofree char *suite = g_strdup_printf("Suite%d", i / 30);
        g_autofree char *regex = g_strdup_printf("test_opinfo_.*_op%d_", i % 30);
        selector_add(entry->match, "suite", PATTERN_EXACT, suite, NULL);
        selector_add(entry->match, "name", PATTERN_REGEX, regex, NULL);
        registry_add(registry, entry, NULL);
    }
    g_autoptr(Matcher) matcher = matcher_new(registry->entries, NULL);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    matcher_find(matcher, &(Subject){.test = &(Test){"", "Suite2", "test_opinfo_x_op7_cpu"}}, found);
    g_assert_cmpuint(found->len, ==, 1);
    g_assert_true(found->pdata[0] == registry->entries->pdata[2 * 30 + 7]);
}

static Truth check_random_excepts(const Entry *entry, GRand *random)
{
    static const char *const keys[] = {"name", "suite", "op", FORM_ANY};
    g_autofree char *suite = random_value(random);
    g_autofree char *name = random_value(random);
    g_autofree char *id = g_strconcat(suite, "::", name, NULL);
    g_autoptr(GHashTable) unsure = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(unsure, (char *)PICK(random, keys));
    Test test = {id, suite, name};
    if (one_in(random, 4))
        test = (Test){name, NULL, name};
    Subject subject = {.test = &test};
    if (one_in(random, 3))
        subject.hidden_keys = unsure;
    else if (one_in(random, 2))
        subject.open_keys = unsure;
    Truth in_turn = TRUTH_TRUE;
    for (guint i = 0; i < entry->excepts->len; i++)
        in_turn = truth_and(in_turn, truth_not(selector_matches(entry->excepts->pdata[i], &subject)));
    g_assert_cmpint(entry_selects(entry, &subject), ==, in_turn);
    return in_turn;
}

static void test_indexed_excepts_agree(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(Registry) registry = registry_new();
    guint seen[3] = {0};
    for (int round = 0; round < 100; round++) {
        Entry *entry = entry_new(EXPECT_SKIP, "list", 1);
        while (entry->excepts->len < 20) {
            Selector *except = random_selector(random);
            if (except)
                g_ptr_array_add(entry->excepts, except);
        }
        registry_add(registry, entry, NULL);
        g_assert_nonnull(entry->except_index);
        for (int i = 0; i < 50; i++)
            seen[check_random_excepts(entry, random)]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
        g_assert_cmpuint(seen[i], >, 100);
}

void add_matcher_tests(void)
{
    g_test_add_func("/matcher/outlines", test_outlines);
    g_test_add_func("/matcher/outline-fits-every-match", test_outline_fits_every_match);
    g_test_add_func("/matcher/finds-every-match", test_index_finds_every_match);
    g_test_add_func("/matcher/indexed-excepts-agree", test_indexed_excepts_agree);
    g_test_add_func("/matcher/tells-crowds-apart", test_index_tells_crowds_apart);
}
