#include "model/history/run.h"

#include "base/text.h"
#include "model/match/subject.h"

const char *const run_kind_names[] = {"results", "list", "verify", NULL};

static void run_file_clear(void *file)
{
    g_free(((RunFile *)file)->name);
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);
    run->config = g_intern_static_string(DEFAULT_CONFIG);
    run->tags = facets_new();
    run->shared_keys = facets_new();
    run->files = g_array_new(FALSE, FALSE, sizeof(RunFile));
    g_array_set_clear_func(run->files, run_file_clear);
    run->rows = g_array_new(FALSE, FALSE, sizeof(Row));
    return run;
}

void run_free(Run *run)
{
    char *texts[] = {run->name, run->commit, run->branch, run->broken, run->partial};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    facets_free(run->tags);
    facets_free(run->shared_keys);
    g_array_unref(run->files);
    g_clear_pointer(&run->rows, g_array_unref);
    g_free(run);
}

void run_add_file(Run *run, Digest fingerprint, const char *name, guint shard)
{
    RunFile file = {fingerprint, g_utf8_make_valid(name, -1), shard};
    g_array_append_val(run->files, file);
}

bool run_has_file(const Run *run, Digest fingerprint)
{
    for (guint i = 0; i < run->files->len; i++)
        if (g_str_equal(g_array_index(run->files, RunFile, i).fingerprint.hex, fingerprint.hex))
            return true;
    return false;
}

char *run_conflict(const Run *run, const Run *part)
{
    if (run->kind != part->kind)
        return g_strdup_printf("it is a run of kind '%s'", run_kind_names[run->kind]);
    if (run->lifted != part->lifted)
        return g_strdup(run->lifted ? "it is lifted" : "it is not lifted");
    if (run->commit && part->commit && !g_str_equal(run->commit, part->commit))
        return g_strdup_printf("it ran on commit %.12s", run->commit);
    if (run->shard_count && part->shard_count && run->shard_count != part->shard_count)
        return g_strdup_printf("it has %u shards", run->shard_count);
    if (facets_equal(run->tags, part->tags))
        return NULL;
    g_autofree char *tags = facets_describe(run->tags);
    return g_strdup_printf("its tags are: %s", text_or(tags, "none"));
}

static void keep_first(char **kept, const char *other)
{
    if (!*kept)
        *kept = g_strdup(other);
}

void run_absorb(Run *run, const Run *part)
{
    run->at = MIN(run->at, part->at);
    run->stored_at = MIN(run->stored_at, part->stored_at);
    run->dirty |= part->dirty;
    run->claimed_complete |= part->claimed_complete;
    run->trimmed |= part->trimmed;
    run->shard_count = MAX(run->shard_count, part->shard_count);
    keep_first(&run->commit, part->commit);
    keep_first(&run->branch, part->branch);
    keep_first(&run->broken, part->broken);
    keep_first(&run->partial, part->partial);
    facets_fill(run->shared_keys, part->shared_keys);
    for (guint i = 0; i < part->files->len; i++) {
        const RunFile *file = &g_array_index(part->files, RunFile, i);
        if (!run_has_file(run, file->fingerprint))
            run_add_file(run, file->fingerprint, file->name, file->shard);
    }
    g_array_append_vals(run->rows, part->rows->data, part->rows->len);
    rows_fold(run->rows);
}

bool run_correct(Run *stored, const Run *header, guint files_given)
{
    bool same_files = stored->files->len == files_given;
    bool now_complete = header->claimed_complete && !stored->claimed_complete && (same_files || stored->name);
    bool now_lifted = header->lifted && !stored->lifted && same_files;
    stored->claimed_complete |= now_complete;
    stored->lifted |= now_lifted;
    return now_complete || now_lifted;
}

guint run_missing_shard(const Run *run)
{
    for (guint shard = 1; shard <= run->shard_count; shard++) {
        guint i = 0;
        while (i < run->files->len && g_array_index(run->files, RunFile, i).shard != shard)
            i++;
        if (i == run->files->len)
            return shard;
    }
    return 0;
}

const char *run_why_broken(const Run *run)
{
    return run->broken ? run->broken : run->rows->len ? NULL : "it has no tests";
}

char *run_why_incomplete(const Run *run)
{
    guint shard = run_missing_shard(run);
    if (run_why_broken(run))
        return g_strdup("it is broken");
    if (shard)
        return g_strdup_printf("shard %u/%u is missing", shard, run->shard_count);
    return g_strdup(run->trimmed ? "gc trimmed it" : run->partial);
}

bool run_is_complete(const Run *run)
{
    g_autofree char *why_not = run->claimed_complete ? run_why_incomplete(run) : NULL;
    return run->claimed_complete && !why_not;
}

guint run_count(const Run *run, guint by_outcome[OUTCOME_COUNT])
{
    guint tests = 0;
    memset(by_outcome, 0, sizeof(guint) * OUTCOME_COUNT);
    for (guint i = 0, span; i < run->rows->len; i += span, tests++) {
        span = rows_span(run->rows, i);
        by_outcome[rows_worst(run_row(run, i), span)->outcome]++;
    }
    return tests;
}

char *run_label(const Run *run)
{
    if (!run->number)
        return g_strdup("the given files");
    if (run->name)
        return g_strdup_printf("run %" G_GINT64_FORMAT " (%s)", run->number, run->name);
    return g_strdup_printf("run %" G_GINT64_FORMAT, run->number);
}
