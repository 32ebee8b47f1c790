#include "results/reader.h"
#include "results/scrub.h"
#include "tests/unit/suites.h"

static void test_scrubbing_at_every_block_size(void)
{
    static const char input[] =
        "a\x1b"
        "b\0 caf\xC3\xA9 \xE2<x>\xFF &#27;&#x1b;&#10;&amp; \xEF\xBF\xBF \xF0\x9F\x98\x80&#";
    for (size_t size = 1; size < sizeof input; size++) {
        g_auto(Scrubber) scrubber = scrubber_new(SCRUB_XML);
        g_autoptr(GString) all = g_string_new(NULL);
        for (size_t at = 0, length = 1; length; at += length) {
            length = MIN(size, sizeof input - 1 - at);
            scrubber_feed(&scrubber, input + at, length);
            g_string_append(all, scrubber.out->str);
        }
        g_assert_cmpstr(all->str, ==,
                        "a#x1Bb#x00 café #xE2<x>#xFF #x1B#x1B&#10;&amp; #xFFFF \xF0\x9F\x98\x80&#");
    }
}

static void test_durations(void)
{
    static const struct {
        const char *text;
        double seconds;
    } cases[] = {{"0.25", 0.25},      {"0,250", 0.25},     {"1,234.5", 1234.5},
                 {"1.234,5", 1234.5}, {"42.5us", 42.5e-6}, {"0.1s", 0.1},
                 {"1e-3", 1e-3},      {"0.", 0},           {"", -1},
                 {"NaN", -1},         {"3 days", -1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpfloat_with_epsilon(duration_parse(cases[i].text), cases[i].seconds, 1e-12);
}

void add_reading_tests(void)
{
    g_test_add_func("/reading/scrubbing", test_scrubbing_at_every_block_size);
    g_test_add_func("/reading/durations", test_durations);
}
