#include "ops/ingest/given_files.h"

#include "base/clock.h"
#include "base/text.h"

enum { PROGRESS_STEP = 4096, MOST_NAMES_LISTED = 3 };

struct GivenFiles {
    Project *project;
    const RunOptions *options;
    const Progress *progress;
    Run *header;
    guint shard;
    Facets *file_tags;
    GPtrArray *files; /* each file as a Run: `at` is its timestamp, and its one RunFile has the digest of its
                         bytes */
    Run *current;
    guint64 results;
    bool welcomes_repeats;
};

static bool append_row(Project *project, guint32 test, const Result *result, unsigned marks, GArray *rows,
                       GError **error)
{
    Row row = {
        .test = test,
        .facets = history_intern_facets(project->history, result->facets),
        .duration = (float)result->duration,
        .outcome = (guint8)result->outcome,
        .marks = (guint8)(result->marks | marks),
    };
    bool ok = project_keep_failure(project, result->message, result->text, &row.failure, error);
    g_array_append_val(rows, row);
    return ok;
}

bool given_files_append_rows(Project *project, const Result *result, GArray *rows, GError **error)
{
    guint32 test = project->test_numbers ? 0 : history_intern_test(project->history, &result->test);
    bool ok = (test || test_numbers_add(project->test_numbers, &result->test, &test, error)) &&
              append_row(project, test, result, 0, rows, error);
    for (size_t i = 0; ok && i < result->sample_count; i++)
        ok = append_row(project, test, &result->samples[i], MARK_SAMPLE, rows, error);
    return ok;
}

static bool on_result(void *data, const Result *result, GError **error)
{
    GivenFiles *given_files = data;
    if (given_files->progress && ++given_files->results % PROGRESS_STEP == 0)
        given_files->progress->update(given_files->progress->data, given_files->results);
    return given_files_append_rows(given_files->project, result, given_files->current->rows, error);
}

static guint count_results(const GArray *rows)
{
    guint count = 0;
    for (guint i = 0; i < rows->len; i++)
        count += !(g_array_index(rows, Row, i).marks & MARK_SAMPLE);
    return count;
}

/* What files say of their run holds unless a flag says otherwise. */
static bool adopt_description(GivenFiles *given_files, const FileSummary *summary, GError **error)
{
    const char *clash = facets_clash(given_files->file_tags, summary->tags);
    if (clash && !run_options_has_tag(given_files->options, clash))
        return fail_at(error, summary->name, 0,
                       "its tag %s=%s differs from an earlier file's, so they are not one run", clash,
                       facets_get(summary->tags, clash));
    if (given_files->files->len && !given_files->options->lifted &&
        summary->lifted != given_files->header->lifted)
        return fail_at(error, summary->name, 0,
                       "some files are lifted and some are not, so they are not one run");
    facets_fill(given_files->file_tags, summary->tags);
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

static bool on_file_done(void *data, const FileSummary *summary, GError **error)
{
    GivenFiles *given_files = data;
    if (!adopt_description(given_files, summary, error))
        return false;
    Run *file = given_files->current;
    guint listed = count_results(file->rows);
    if (summary->hides_retries)
        rows_doubt_repeats(file->rows);
    rows_fold(file->rows);
    guint repeats = listed - count_results(file->rows);
    if (repeats && !given_files->options->list)
        project_note(given_files->project,
                     "%s: %u %s a test (a retry, a teardown or a name clash); a failure among repeats wins",
                     summary->name, repeats, text_plural(repeats, "result repeats", "results repeat"));
    file->at = summary->timestamp;
    file->broken = g_strdup(summary->broken);
    file->partial = g_strdup(summary->partial);
    facets_fill(file->shared_keys, summary->shared_keys);
    run_add_file(file, summary->digest, summary->name, given_files->shard);
    g_ptr_array_add(given_files->files, file);
    given_files->current = run_new();
    return true;
}

static char *list_some(const GPtrArray *names)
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
    g_autofree char *some = list_some(names);
    return g_strdup_printf("passed over %u %s not results: %s", names->len,
                           text_plural(names->len, "file that is", "files that are"), some);
}

GivenFiles *given_files_read(Project *project, const char *const *paths, const RunOptions *options,
                             const Progress *progress, GError **error)
{
    g_autoptr(GivenFiles) given_files = g_new(GivenFiles, 1);
    *given_files = (GivenFiles){project,
                                options,
                                progress,
                                .file_tags = facets_new(),
                                .files = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                                .current = run_new()};
    if (!(given_files->header = run_options_header(options, &given_files->shard, error)))
        return NULL;
    g_autoptr(GPtrArray) passed_over = g_ptr_array_new_with_free_func(g_free);
    ResultSink sink = {on_result, on_file_done, given_files};
    bool ok = options->list ? results_read_lists(paths, &sink, error)
                            : results_read(paths, &sink, passed_over, error);
    if (passed_over->len)
        g_ptr_array_add(project->notes, describe_passed_over(passed_over));
    const GPtrArray *configs = project->registry->configs;
    if (ok && configs->len && !g_ptr_array_find((GPtrArray *)configs, given_files->header->config, NULL))
        project_note(project,
                     "config '%s' is not among the registry's configs, so this run counts for no verdict; "
                     "name one with --tag config=%s",
                     given_files->header->config, (char *)configs->pdata[0]);
    return ok ? g_steal_pointer(&given_files) : NULL;
}

void given_files_free(GivenFiles *given_files)
{
    g_clear_pointer(&given_files->header, run_free);
    facets_free(given_files->file_tags);
    run_free(given_files->current);
    g_ptr_array_unref(given_files->files);
    g_free(given_files);
}

void given_files_welcome_repeats(GivenFiles *given_files)
{
    given_files->welcomes_repeats = true;
}

bool given_files_stamp(GivenFiles *given_files, GError **error)
{
    return run_options_apply_checkout(given_files->options, given_files->project, given_files->header, error);
}

static const RunFile *first_file(const Run *run)
{
    return &g_array_index(run->files, RunFile, 0);
}

/* --complete and --lifted are left out: they describe the same run better, and do not make it another. */
static Digest fingerprint_of(const GivenFiles *given_files, const Run *file)
{
    const Run *header = given_files->header;
    g_autofree char *tags = facets_describe(header->tags);
    g_autofree char *numbers =
        g_strdup_printf("%u/%u@%" G_GINT64_FORMAT, given_files->shard, header->shard_count, header->at);
    const char *fields[] = {first_file(file)->fingerprint.hex,
                            run_kind_names[header->kind],
                            header->config,
                            tags,
                            header->name,
                            numbers,
                            file->at && !given_files->options->commit ? NULL : header->commit};
    g_autoptr(Hasher) hasher = hasher_new();
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        hasher_add_field(hasher, fields[i]);
    return hasher_digest(hasher);
}

/* Takes the file's rows. */
static void add_file(Run *part, Run *file, Digest fingerprint)
{
    run_add_file(part, fingerprint, first_file(file)->name, first_file(file)->shard);
    g_autoptr(GArray) rows = g_steal_pointer(&file->rows);
    if (part->rows->len) {
        g_array_append_vals(part->rows, rows->data, rows->len);
    } else {
        g_array_unref(part->rows);
        part->rows = g_steal_pointer(&rows);
    }
    facets_fill(part->shared_keys, file->shared_keys);
    if (file->at && (!part->at || file->at < part->at))
        part->at = file->at;
    if (!part->broken)
        part->broken = g_strdup(file->broken);
    if (!part->partial)
        part->partial = g_strdup(file->partial);
}

static bool find_target(const History *known, Placement *placement, GError **error)
{
    g_autofree char *conflict = NULL;
    placement->target = history_find_continued(known, placement->part, &conflict);
    return !conflict ||
           fail(error, "these files cannot be part of run '%s': %s; give each run a name of its own",
                placement->part->name, conflict);
}

static void settle_time(const GivenFiles *given_files, Run *part, gint64 given)
{
    part->at = given ? given : part->at ? part->at : part->stored_at;
    if (!given && part->at > part->stored_at + G_TIME_SPAN_DAY) {
        g_autofree char *time = clock_format(part->at);
        project_note(given_files->project,
                     "the files are dated %s, which is in the future, so runs until then count as older; "
                     "--at sets the time",
                     time);
    }
}

bool given_files_place(GivenFiles *given_files, const History *known, Placement *placement, GError **error)
{
    g_autoptr(GHashTable) owners = history_file_owners(known);
    g_autoptr(GArray) fingerprints = g_array_new(FALSE, FALSE, sizeof(Digest));
    g_autoptr(GHashTable) given = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    for (guint i = 0; i < given_files->files->len; i++) {
        Digest fingerprint = fingerprint_of(given_files, given_files->files->pdata[i]);
        g_array_append_val(fingerprints, fingerprint);
    }
    Run *part = placement->part = g_steal_pointer(&given_files->header), *owner = NULL;
    gint64 given_time = part->at;
    bool one_owner = true;
    for (guint i = 0; i < given_files->files->len; i++) {
        Run *file = given_files->files->pdata[i];
        Digest fingerprint = g_array_index(fingerprints, Digest, i);
        Run *stored = g_hash_table_lookup(owners, fingerprint.hex);
        if (!g_hash_table_add(given, g_strdup(fingerprint.hex)))
            continue;
        if (!stored) {
            add_file(part, file, fingerprint);
            continue;
        }
        one_owner &= !owner || owner == stored;
        owner = stored;
        g_ptr_array_add(repeated, first_file(file)->name);
    }
    if (owner && !given_files->welcomes_repeats) {
        g_autofree char *some = list_some(repeated), *label = run_label(owner);
        project_note(given_files->project, "already ingested, so %s nothing: %s (in %s%s)",
                     text_plural(repeated->len, "it adds", "they add"), some, label,
                     one_owner ? "" : " and others");
    }
    if (!part->files->len) {
        placement->target = owner;
        placement->corrected = owner && one_owner && run_correct(owner, part, repeated->len);
        g_clear_pointer(&placement->part, run_free);
        return true;
    }
    if (owner && !part->name && !part->partial)
        part->partial = g_strdup("some of its files belong to an earlier run");
    rows_fold(part->rows);
    settle_time(given_files, part, given_time);
    return find_target(known, placement, error);
}

void placement_clear(Placement *placement)
{
    g_clear_pointer(&placement->part, run_free);
}

const Run *given_files_join_history(GivenFiles *given_files, GError **error)
{
    History *history = given_files->project->history;
    g_auto(Placement) placement = {0};
    if (!given_files_place(given_files, history, &placement, error))
        return NULL;
    const Run *run = placement.target ? placement.target : placement.part;
    if (placement.part && placement.target)
        run_absorb(placement.target, placement.part);
    else if (placement.part)
        g_ptr_array_add(history->runs, g_steal_pointer(&placement.part));
    history_sort(history);
    project_mark_foreign_runs(given_files->project);
    return run;
}
