#include "ops/verify/batch_report.h"

#include "base/text.h"
#include "ops/ingest/given_files.h"

#include <glib/gstdio.h>

typedef enum { NOT_ASKED, ASKED, REPORTED, UNFINISHED } Standing;

typedef struct {
    Project *project;
    Run *results;
    GHashTable *standings; /* by test id */
    GError *own_fault;     /* ours, and not the report's */
} Reading;

static bool on_result(void *data, const Result *result, GError **error G_GNUC_UNUSED)
{
    Reading *reading = data;
    void *id, *standing;
    if (reading->own_fault ||
        !g_hash_table_lookup_extended(reading->standings, result->test.id, &id, &standing))
        return true;
    bool is_unfinished = result->marks & MARK_CRASH && g_str_equal(result->message, UNFINISHED_MESSAGE);
    g_hash_table_insert(
        reading->standings, id,
        GINT_TO_POINTER(MAX(GPOINTER_TO_INT(standing), is_unfinished ? UNFINISHED : REPORTED)));
    if (!is_unfinished)
        given_files_append_rows(reading->project, result, reading->results->rows, &reading->own_fault);
    return true;
}

static bool on_file_done(void *data, const FileSummary *file, GError **error G_GNUC_UNUSED)
{
    Run *results = ((Reading *)data)->results;
    if (file->hides_retries)
        rows_doubt_repeats(results->rows);
    FACETS_EACH (tag, file->tags)
        if (!facet_key_is_built_in(tag.key))
            facets_add(results->tags, tag.key, tag.value);
    facets_fill(results->shared_keys, file->shared_keys);
    if (file->broken && !results->broken)
        results->broken = g_strdup(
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

static char *read_file(const char *path, Reading *reading)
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
    g_autoptr(GHashTable) standings = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < launch->targets->len; i++)
        g_hash_table_insert(standings, (char *)launch_target(launch, i)->test.id, GINT_TO_POINTER(ASKED));
    Reading reading = {project, report->results, standings};
    report->unreadable = read_file(launch->report, &reading);
    for (guint i = 0; i < launch->targets->len; i++) {
        const Target *target = launch_target(launch, i);
        Standing standing =
            report->unreadable ? ASKED : GPOINTER_TO_INT(g_hash_table_lookup(standings, target->test.id));
        if (standing == REPORTED)
            report->reported++;
        else
            g_ptr_array_add(standing == ASKED ? report->missing : report->unfinished, (Target *)target);
    }
    if (reading.own_fault)
        g_propagate_error(error, reading.own_fault);
    return !reading.own_fault;
}
