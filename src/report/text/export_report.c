#include "report/text/export_report.h"

#include "base/clock.h"
#include "base/text.h"
#include "report/escape.h"
#include "report/json_parts.h"

#include <math.h>
#include <stdio.h>

static const char *const columns[] = {"run",  "run_name", "run_at", "config",  "commit_id", "lifted",
                                      "test", "suite",    "name",   "sample",  "outcome",   "duration",
                                      "op",   "dtype",    "opset",  "message", "facets"};

static void set_facet(Json *record, const Subject *subject, const char *key)
{
    g_autoptr(GString) joined = g_string_new(NULL);
    ValueCursor cursor;
    VALUES_EACH (value, subject, key, &cursor)
        g_string_append_printf(joined, "%s%s", joined->len ? "," : "", value);
    json_set_text(record, key, text_or(joined->str, NULL));
}

static Json *record_of(const ExportedResult *result)
{
    const Run *run = result->run;
    const Test *test = result->subject->test;
    /* "2026-03-07 14:30:00" is the one form that both PostgreSQL and ClickHouse read by default. */
    g_autofree char *at = g_strchomp(g_strdelimit(clock_format(run->times.first), "TZ", ' '));
    g_autoptr(Facets) facets = subject_flatten(result->subject);
    g_autoptr(Json) facets_object = facets_to_json(facets);
    g_autofree char *facets_line = json_printable_line(facets_object);
    Json *record = json_object_new_object();
    json_set_int(record, "run", run->number);
    json_set_text(record, "run_name", run->name);
    json_set_text(record, "run_at", at);
    json_set_text(record, "config", run->config);
    json_set_text(record, "commit_id", run->code.commit);
    json_set_int(record, "lifted", run->lifted);
    json_set_text(record, "test", test->id);
    json_set_text(record, "suite", test->suite);
    json_set_text(record, "name", test->name);
    json_set_amount(record, "sample", result->sample);
    json_set_text(record, "outcome", outcome_names[result->row->outcome]);
    json_set_amount(record, "duration",
                    round((double)result->row->duration * G_USEC_PER_SEC) / G_USEC_PER_SEC);
    set_facet(record, result->subject, "op");
    set_facet(record, result->subject, "dtype");
    set_facet(record, result->subject, "opset");
    json_set_text(record, "message", text_or(result->failure->message, NULL));
    json_set_text(record, "facets", facets_line);
    return record;
}

void export_print_csv_header(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        csv_put(columns[i], i == 0 ? CSV_FIRST : CSV_LATER);
    putchar('\n');
}

void export_print_csv(const ExportedResult *result)
{
    g_autoptr(Json) record = record_of(result);
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        csv_put(json_object_get_string(json_member(record, columns[i])), i == 0 ? CSV_FIRST : CSV_LATER);
    putchar('\n');
}

void export_print_json(const ExportedResult *result)
{
    g_autoptr(Json) record = record_of(result);
    json_print(record);
}
