#include "report/text/read_report.h"

#include "base/text.h"
#include "report/json_parts.h"
#include "report/phrases.h"
#include "results/results.h"

void read_report_clear(ReadReport *report)
{
    g_clear_pointer(&report->held, json_object_put);
}

static void release_line(ReadReport *report)
{
    if (report->held)
        json_print(report->held);
    read_report_clear(report);
}

static void hold_line(ReadReport *report, const Test *test, const Result *result)
{
    release_line(report);
    report->held = json_from_result(test, result);
}

static void print_json(ReadReport *report, const Result *result)
{
    hold_line(report, &result->test, result);
    g_auto(TestName) split = test_name_parse(result->test.id);
    if (!g_str_equal(split.suite, result->test.suite))
        json_set_text(report->held, "suite", result->test.suite);
    if (result->test.address)
        json_set_text(report->held, "address", result->test.address);
    for (size_t i = 0; report->samples && i < result->sample_count; i++) {
        hold_line(report, &result->test, &result->samples[i]);
        json_set_int(report->held, "sample", (gint64)i);
    }
}

static void print_line(const char *label, const Result *result)
{
    g_autofree char *facets = facets_describe(result->facets);
    const char *detail = text_or(result->message, facets);
    term_pad(outcome_style(result->outcome), outcome_names[result->outcome], 7);
    term_put(STYLE_PLAIN, "%s%s", label, *detail ? "  " : "");
    term_finish_with(STYLE_DIM, detail);
}

static bool on_result(void *data, const Result *result, GError **error G_GNUC_UNUSED)
{
    ReadReport *report = data;
    report->counts[result->outcome]++;
    if (report->json) {
        print_json(report, result);
        return true;
    }
    print_line(result->test.id, result);
    for (size_t i = 0; report->samples && i < result->sample_count; i++) {
        g_autofree char *label = g_strdup_printf("  sample %zu", i);
        print_line(label, &result->samples[i]);
    }
    return true;
}

static bool on_file_done(void *data, const FileSummary *file, GError **error G_GNUC_UNUSED)
{
    ReadReport *report = data;
    if (report->held && file->broken)
        json_set_text(report->held, "broken", file->broken);
    if (report->held && file->partial)
        json_set_text(report->held, "partial", file->partial);
    if (report->held && file->doubts_passes)
        json_set_bool(report->held, "doubts_passes", true);
    if (report->held && file->hides_retries)
        json_set_bool(report->held, "hides_retries", true);
    if (report->held && file->may_have_stopped_early)
        json_set_bool(report->held, "may_have_stopped_early", true);
    if (report->held && file->packages)
        json_set_text(report->held, "packages", file->packages);
    if (report->held && file->lifted)
        json_set_bool(report->held, "lifted", true);
    if (report->held && !facets_is_empty(file->tags))
        json_object_object_add(report->held, "tags", facets_to_json(file->tags));
    release_line(report);
    g_autofree char *counts = phrase_outcome_counts(report->counts);
    if (!report->json)
        term_message("%s: read as %s; %s", file->name, file->format, counts);
    if (file->broken)
        term_message("the run is broken: %s", file->broken);
    if (file->partial)
        term_message("the run cannot be complete: %s", file->partial);
    g_autofree char *unproven = results_describe_unproven(file);
    if (unproven)
        term_message("%s", unproven);
    memset(report->counts, 0, sizeof report->counts);
    return true;
}

ResultSink read_report_sink(ReadReport *report)
{
    return (ResultSink){.result = on_result, .file_done = on_file_done, .data = report};
}
