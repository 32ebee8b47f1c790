#include "ops/ingest/given_files.h"

#include "base/text.h"
#include "ops/ingest/exit_status.h"
#include "ops/ingest/result_rows.h"

enum { PROGRESS_STEP = 4096, MOST_NAMES_LISTED = 3 };

typedef struct {
    GivenFiles *given_files;
    const FileRequest *request;
    Facets *file_tags;
    Run *current;
    guint64 results;
} FileIntake;

static bool on_result(void *data, const Result *result, GError **error)
{
    FileIntake *intake = data;
    const Progress *progress = intake->request->progress;
    intake->results++;
    if (progress && intake->results % PROGRESS_STEP == 0)
        progress->update(progress->data, intake->results);
    return result_rows_append(intake->given_files->project, intake->request->numbers, result,
                              intake->current->rows, error);
}

/* What files say of their run holds unless a flag says otherwise. */
static bool adopt_description(FileIntake *intake, const FileSummary *summary, GError **error)
{
    GivenFiles *given_files = intake->given_files;
    const char *clash = facets_clash(intake->file_tags, summary->tags);
    if (clash && !run_options_has_tag(given_files->options, clash))
        return fail_at(error, summary->name, 0,
                       "its tag %s=%s differs from an earlier file's, so they are not one run", clash,
                       facets_get(summary->tags, clash));
    if (given_files->files->len && !given_files->options->lifted &&
        summary->lifted != given_files->header->lifted)
        return fail_at(error, summary->name, 0,
                       "some files are lifted and some are not, so they are not one run");
    facets_fill(intake->file_tags, summary->tags);
    given_files->header->lifted |= summary->lifted;
    FACETS_EACH (tag, summary->tags) {
        if (run_options_has_tag(given_files->options, tag.key))
            continue;
        if (g_str_equal(tag.key, "config"))
            given_files->header->config = g_intern_string(tag.value);
        else if (!facet_key_is_built_in(tag.key))
            facets_add(given_files->header->tags, tag.key, tag.value);
    }
    return true;
}

static void fold_repeats(const GivenFiles *given_files, const FileSummary *summary, GArray *rows)
{
    guint listed = rows->len;
    if (summary->doubts_passes)
        rows_doubt_passes(rows);
    if (summary->hides_retries)
        rows_doubt_repeats(rows);
    rows_fold(rows);
    /* Folding keeps every sample. */
    guint repeats = listed - rows->len;
    if (repeats && !given_files->options->list)
        project_note(given_files->project,
                     "%s: %u %s a test (a retry, a teardown or a name clash); a failure among repeats wins",
                     summary->name, repeats, text_plural(repeats, "result repeats", "results repeat"));
}

static bool on_file_done(void *data, const FileSummary *summary, GError **error)
{
    FileIntake *intake = data;
    GivenFiles *given_files = intake->given_files;
    if (!adopt_description(intake, summary, error))
        return false;
    Run *file = intake->current;
    if (intake->request->numbers)
        test_numbers_redeem(intake->request->numbers, file->rows);
    fold_repeats(given_files, summary, file->rows);
    g_autofree char *unproven = results_describe_unproven(summary);
    if (unproven)
        project_note(given_files->project, "%s", unproven);
    file->code.packages = g_strdup(summary->packages);
    file->extent.broken = g_strdup(summary->broken);
    file->extent.partial = g_strdup(summary->partial);
    file->extent.may_have_stopped_early = summary->may_have_stopped_early;
    facets_fill(file->shared_keys, summary->shared_keys);
    run_add_file(file, &(RunFile){.content = summary->digest,
                                  .written_at = summary->timestamp,
                                  .name = (char *)summary->name,
                                  .shard = given_files->shard});
    g_ptr_array_add(given_files->files, file);
    intake->current = run_new();
    return true;
}

char *list_some_names(const GPtrArray *names)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, MOST_NAMES_LISTED); i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", (char *)names->pdata[i]);
    if (names->len > MOST_NAMES_LISTED)
        g_string_append_printf(text, " and %u more", names->len - MOST_NAMES_LISTED);
    return g_string_free(text, FALSE);
}

char *describe_passed_over(const GPtrArray *names)
{
    g_autofree char *some = list_some_names(names);
    return g_strdup_printf("passed over %u %s not results: %s", names->len,
                           text_plural(names->len, "file that is", "files that are"), some);
}

/* Reads what one runner wrote. */
static bool read_paths(FileIntake *intake, const char *const *paths, gint64 exit_status, GError **error)
{
    GivenFiles *given_files = intake->given_files;
    guint first = given_files->files->len;
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    ResultSink sink = {on_result, on_file_done, intake};
    bool ok = given_files->options->list ? results_read_lists(paths, &sink, error)
                                         : results_read(paths, &sink, passed_over, error);
    if (passed_over->len)
        g_ptr_array_add(given_files->project->notes, describe_passed_over(passed_over));
    if (given_files->files->len > first)
        exit_status_apply(exit_status, (Run **)given_files->files->pdata + first,
                          given_files->files->len - first);
    return ok;
}

static bool read_files(GivenFiles *given_files, const FileRequest *request, GError **error)
{
    g_autoptr(GArray) statuses =
        exit_statuses_parse(request->options->exit_status, g_strv_length((char **)request->paths), error);
    if (!statuses)
        return false;
    g_autoptr(Facets) file_tags = facets_new();
    FileIntake intake = {
        .given_files = given_files, .request = request, .file_tags = file_tags, .current = run_new()};
    bool ok = true;
    for (guint i = 0; ok && i < statuses->len; i++) {
        const char *const one_path[] = {request->paths[i], NULL};
        ok = read_paths(&intake, statuses->len == 1 ? request->paths : one_path,
                        g_array_index(statuses, gint64, i), error);
    }
    run_free(intake.current);
    return ok;
}

GivenFiles *given_files_read(Project *project, const FileRequest *request, GError **error)
{
    g_autoptr(GivenFiles) given_files = g_new0(GivenFiles, 1);
    given_files->project = project;
    given_files->options = request->options;
    given_files->files = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    given_files->header = run_options_header(request->options, &given_files->shard, error);
    if (!given_files->header || !read_files(given_files, request, error))
        return NULL;
    GPtrArray *configs = project->registry->configs;
    if (configs->len && !g_ptr_array_find(configs, given_files->header->config, NULL))
        project_note(project,
                     "config '%s' is not among the registry's configs, so this run counts for no verdict; "
                     "name one with --tag config=%s",
                     given_files->header->config, (char *)configs->pdata[0]);
    return g_steal_pointer(&given_files);
}

void given_files_free(GivenFiles *given_files)
{
    g_clear_pointer(&given_files->header, run_free);
    g_ptr_array_unref(given_files->files);
    g_free(given_files);
}

bool given_files_stamp(GivenFiles *given_files, GError **error)
{
    return run_options_apply_checkout(given_files->options, given_files->project, given_files->header, error);
}
