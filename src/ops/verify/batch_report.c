#include "ops/verify/batch_report.h"

#include "base/text.h"
#include "ops/ingest/result_rows.h"
#include "results/results.h"

#include <glib/gstdio.h>

typedef enum { NOT_ASKED, ASKED, REPORTED, UNFINISHED } Mention;

typedef struct {
    Project *project;
    Run *results;
    GHashTable *mentions; /* by test id */
    GError *own_fault;    /* ours, and not the report's */
} BatchReading;

static bool on_result(void *data, const Result *result, GError **error G_GNUC_UNUSED)
{
    BatchReading *reading = data;
    void *id, *mention;
    if (reading->own_fault ||
        !g_hash_table_lookup_extended(reading->mentions, result->test.id, &id, &mention))
        return true;
    bool is_unfinished = result->marks & MARK_CRASH && g_str_equal(result->message, UNFINISHED_MESSAGE);
    g_hash_table_insert(
        reading->mentions, id,
        GINT_TO_POINTER(MAX(GPOINTER_TO_INT(mention), is_unfinished ? UNFINISHED : REPORTED)));
    if (!is_unfinished)
        result_rows_append(reading->project, NULL, result, reading->results->rows, &reading->own_fault);
    return true;
}

static bool on_file_done(void *data, const FileSummary *file, GError **error G_GNUC_UNUSED)
{
    Run *results = ((BatchReading *)data)->results;
    if (file->hides_retries)
        rows_doubt_repeats(results->rows);
    FACETS_EACH (tag, file->tags)
        if (!facet_key_is_built_in(tag.key))
            facets_add(results->tags, tag.key, tag.value);
    if (!results->code.packages)
        results->code.packages = g_strdup(file->packages);
    facets_fill(results->shared_keys, file->shared_keys);
    if (file->broken && !results->extent.broken)
        results->extent.broken = g_strdup(
            file->broken + strlen(file->name) * g_str_has_prefix(file->broken, file->name) + strlen(": "));
    return true;
}

void batch_report_clear(BatchReport *report)
{
    g_free(report->unreadable);
    g_clear_pointer(&report->results, run_free);
    g_clear_pointer(&report->unfinished, g_ptr_array_unref);
    g_clear_pointer(&report->missing, g_ptr_array_unref);
}

static char *read_file(const char *path, BatchReading *reading)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !status.st_size)
        return g_strdup("wrote no report");
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) fault = NULL;
    if (results_read((const char *const[]){path, NULL}, &(ResultSink){on_result, on_file_done, reading},
                     passed_over, &fault))
        return NULL;
    g_autoptr(GString) cause = g_string_new(fault->message);
    g_string_replace(cause, path, "report", 0);
    return g_strdup_printf("wrote a report that cannot be read (%s)", cause->str);
}

bool batch_report_read(Project *project, const Job *job, BatchReport *report, GError **error)
{
    const Launch *launch = job->launch;
    *report = (BatchReport){NULL, run_new(), 0, g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GHashTable) mentions = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < launch->targets->len; i++)
        g_hash_table_insert(mentions, (char *)launch_target(launch, i)->test.id, GINT_TO_POINTER(ASKED));
    BatchReading reading = {project, report->results, mentions};
    report->unreadable = read_file(launch->report, &reading);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Target *target = launch_target(launch, i);
        Mention mention =
            report->unreadable ? ASKED : GPOINTER_TO_INT(g_hash_table_lookup(mentions, target->test.id));
        if (mention == REPORTED)
            report->reported++;
        else
            g_ptr_array_add(mention == ASKED ? report->missing : report->unfinished, (Target *)target);
    }
    if (reading.own_fault)
        g_propagate_error(error, reading.own_fault);
    return !reading.own_fault;
}
