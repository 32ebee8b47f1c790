/* The result readers, the scrubber before them, and the parameters of samples. */
#include "results/results.h"
#include "model/match/sample.h"
#include "results/scrub.h"
#include "tests/fuzz/checks.h"
#include "tests/fuzz/targets.h"

#include <math.h>

static void check_result_body(const Result *result)
{
    g_assert_cmpuint(result->outcome, <, OUTCOME_COUNT);
    g_assert_true(isfinite(result->duration));
    check_utf8(result->message);
    check_utf8(result->text);
    check_facets(result->facets);
    g_assert_true(!result->message || strlen(result->message) <= MESSAGE_MOST_BYTES);
    g_assert_true(!result->text || strlen(result->text) <= TEXT_MOST_BYTES);
}

static bool check_result(void *data G_GNUC_UNUSED, const Result *result, GError **error G_GNUC_UNUSED)
{
    g_assert_true(*result->test.id && result->test.suite &&
                  g_str_has_suffix(result->test.id, result->test.name));
    check_utf8(result->test.id);
    check_utf8(result->test.address);
    check_result_body(result);
    for (size_t i = 0; i < result->sample_count; i++) {
        check_result_body(&result->samples[i]);
        g_assert_true(!outcome_is_failing(result->samples[i].outcome) || outcome_is_failing(result->outcome));
    }
    return true;
}

static bool check_summary(void *data G_GNUC_UNUSED, const FileSummary *file, GError **error G_GNUC_UNUSED)
{
    check_utf8(file->broken);
    check_utf8(file->partial);
    check_facets(file->tags);
    check_facets(file->shared_keys);
    return true;
}

void fuzz_results(GBytes *bytes)
{
    const char *const paths[] = {fuzz_file(bytes), NULL};
    const ResultSink sink = {check_result, check_summary};
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) error = NULL;
    bool ok = results_read(paths, &sink, passed_over, &error);
    if (check_outcome(ok, error))
        return;
    g_clear_error(&error);
    ok = results_read_lists(paths, &sink, &error);
    check_outcome(ok, error);
}

static GString *scrub(ScrubSyntax syntax, const char *data, size_t size, size_t block)
{
    g_auto(Scrubber) scrubber = scrubber_new(syntax);
    GString *out = g_string_new(NULL);
    for (size_t at = 0, length = 1; length; at += length) {
        length = MIN(block, size - at);
        scrubber_feed(&scrubber, data + at, length);
        g_string_append_len(out, scrubber.out->str, (gssize)scrubber.out->len);
    }
    return out;
}

void fuzz_scrub(GBytes *bytes)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    for (ScrubSyntax syntax = SCRUB_XML; size && syntax <= SCRUB_PLAIN; syntax++) {
        g_autoptr(GString) whole = scrub(syntax, data, size, size), bytewise = scrub(syntax, data, size, 1);
        g_assert_cmpstr(bytewise->str, ==, whole->str);
        for (size_t i = 0; i < whole->len; i++)
            g_assert_true((guchar)whole->str[i] >= ' ' || (whole->str[i] && strchr("\t\n\r", whole->str[i])));
        if (syntax == SCRUB_XML_ENCODED)
            continue;
        check_utf8(whole->str);
        g_assert_true(!strstr(whole->str, "\xef\xbf\xbe") && !strstr(whole->str, "\xef\xbf\xbf"));
    }
}

/* One parameter a line, as `name=what Python prints`. */
void fuzz_sample(const char *text)
{
    g_autoptr(Json) parameters = json_object_new_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, "=", 2);
        if (g_strv_length(sides) == 2)
            json_set_text(parameters, sides[0], sides[1]);
    }
    g_autoptr(Facets) facets = facets_new();
    sample_add_parameters(facets, parameters);
    sample_add_label(facets, NULL, 0);
    check_facets(facets);
    g_assert_nonnull(facets_get(facets, "sample"));
    FACETS_EACH (facet, facets)
        g_assert_false(facet_key_is_built_in(facet.key));
}
