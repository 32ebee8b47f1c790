#include "model/history/run.h"

#include "model/match/subject.h"

/* Clocks that are kept in step still differ by a little. */
#define CLOCK_SLACK (5 * G_TIME_SPAN_SECOND)

const char *const run_kind_names[] = {"results", "list", "verify", NULL};

static void run_file_clear(void *file)
{
    g_free(((RunFile *)file)->name);
}

Json *mask_counts_to_json(const MaskCounts *counts)
{
    if (!counts->tests)
        return NULL;
    const guint numbers[] = {counts->tests, counts->masked, counts->passing, counts->by_runner};
    Json *array = json_object_new_array();
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_array_add(array, json_object_new_int64(numbers[i]));
    return array;
}

static guint count_at(Json *array, size_t index)
{
    int count = json_object_get_int(json_at(array, index));
    return (guint)MAX(count, 0);
}

MaskCounts mask_counts_from_json(Json *array)
{
    return (MaskCounts){
        .tests = count_at(array, 0),
        .masked = count_at(array, 1),
        .passing = count_at(array, 2),
        .by_runner = count_at(array, 3),
    };
}

Run *run_new(void)
{
    Run *run = g_new0(Run, 1);
    run->config = g_intern_static_string(DEFAULT_CONFIG);
    run->tags = facets_new();
    run->shared_keys = facets_new();
    run->files = g_array_new(FALSE, FALSE, sizeof(RunFile));
    g_array_set_clear_func(run->files, run_file_clear);
    run->rows = rows_new();
    return run;
}

void run_free(Run *run)
{
    g_free(run->name);
    g_free(run->code.commit);
    g_free(run->code.branch);
    g_free(run->code.packages);
    g_clear_pointer(&run->code.changes, g_array_unref);
    g_clear_pointer(&run->code.entries, g_bytes_unref);
    g_clear_pointer(&run->code.masks, g_bytes_unref);
    g_free(run->extent.broken);
    g_free(run->extent.partial);
    facets_free(run->tags);
    facets_free(run->shared_keys);
    g_array_unref(run->files);
    g_clear_pointer(&run->rows, g_array_unref);
    g_clear_pointer(&run->unpulled, unpulled_free);
    g_free(run);
}

static void free_run_if_any(void *run)
{
    if (run)
        run_free(run);
}

GPtrArray *runs_new(void)
{
    return g_ptr_array_new_with_free_func(free_run_if_any);
}

void run_add_file(Run *run, const RunFile *file)
{
    RunFile copy = *file;
    copy.name = g_utf8_make_valid(file->name, -1);
    g_array_append_val(run->files, copy);
}

void run_set_times(Run *run, gint64 first, gint64 last)
{
    run->times.first = first;
    /* Nothing ran after it was stored. */
    run->times.last = MIN(last, run->times.stored);
    run->times.is_ahead = last > run->times.stored + CLOCK_SLACK;
}

void run_doubt_future_times(Run *run, gint64 now)
{
    RunTimes *times = &run->times;
    if (MAX(times->stored, times->last) <= now + CLOCK_SLACK)
        return;
    times->is_ahead = true;
    times->stored = MIN(times->stored, now);
    times->last = MIN(times->last, now);
}

gint64 run_earliest_time(const Run *run)
{
    return run->times.is_ahead ? 0 : run_likely_time(run);
}

gint64 run_latest_time(const Run *run)
{
    return run->times.last;
}

gint64 run_likely_time(const Run *run)
{
    return MIN(run->times.first, run->times.last);
}

bool run_has_same_code(const Run *run, const Run *other)
{
    const RunCode *code = &run->code;
    if (object_id_is_set(&code->tree) && object_id_is_set(&other->code.tree))
        return object_id_equal(&code->tree, &other->code.tree);
    return code->commit && !code->dirty && !other->code.dirty &&
           g_strcmp0(code->commit, other->code.commit) == 0;
}

bool run_has_other_packages(const Run *run, const Run *other)
{
    return run->code.packages && other->code.packages &&
           !g_str_equal(run->code.packages, other->code.packages);
}

guint run_missing_shard(const Run *run)
{
    guint count = run->extent.shard_count;
    g_autofree bool *has_arrived = g_new0(bool, count + 1);
    for (guint i = 0; i < run->files->len; i++)
        if (run_file(run, i)->shard <= count)
            has_arrived[run_file(run, i)->shard] = true;
    for (guint shard = 1; shard <= count; shard++)
        if (!has_arrived[shard])
            return shard;
    return 0;
}

/* A shard of which another shard has every file holds no tests of its own. */
static char *find_copied_shard(const Run *run)
{
    guint count = run->extent.shard_count;
    g_autoptr(GHashTable) first_shards = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < run->files->len; i++) {
        RunFile *file = run_file(run, i);
        void *first;
        if (!g_hash_table_lookup_extended(first_shards, file->content.hex, NULL, &first))
            g_hash_table_insert(first_shards, file->content.hex, GUINT_TO_POINTER(file->shard));
        else if (*file->content.hex && GPOINTER_TO_UINT(first) != file->shard)
            g_hash_table_add(shared, file->content.hex);
    }
    g_autofree bool *has_own_file = g_new0(bool, count + 1);
    for (guint i = 0; i < run->files->len; i++)
        if (run_file(run, i)->shard <= count && !g_hash_table_contains(shared, run_file(run, i)->content.hex))
            has_own_file[run_file(run, i)->shard] = true;
    for (guint shard = count; shard > 0; shard--)
        if (!has_own_file[shard])
            return g_strdup_printf("shard %u/%u was given the same file as another shard", shard, count);
    return NULL;
}

const char *run_why_broken(const Run *run)
{
    if (run->extent.broken)
        return run->extent.broken;
    bool has_tests = (run->rows && run->rows->len) || run_count(run, NULL);
    return has_tests ? NULL : "it has no tests";
}

char *run_why_incomplete(const Run *run)
{
    if (run_why_broken(run))
        return g_strdup("it is broken");
    guint shard = run_missing_shard(run);
    if (shard)
        return g_strdup_printf("shard %u/%u is missing", shard, run->extent.shard_count);
    char *copied = run->extent.shard_count ? find_copied_shard(run) : NULL;
    if (copied)
        return copied;
    return g_strdup(run->extent.trimmed ? "gc trimmed it" : run->extent.partial);
}

bool run_is_complete(const Run *run)
{
    if (!run->extent.claimed_complete)
        return false;
    g_autofree char *why_not = run_why_incomplete(run);
    return !why_not;
}

guint run_count(const Run *run, guint by_outcome[OUTCOME_COUNT])
{
    guint counts[OUTCOME_COUNT] = {0};
    bool has_all_rows = run->rows && !run->unpulled;
    if (!has_all_rows)
        memcpy(counts, run->stored_counts, sizeof counts);
    for (guint start = 0, span; has_all_rows && start < run->rows->len; start += span) {
        span = rows_span(run->rows, start);
        counts[rows_worst(run_row(run, start), span)->outcome]++;
    }
    if (by_outcome)
        memcpy(by_outcome, counts, sizeof counts);
    guint tests = 0;
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        tests += counts[outcome];
    return tests;
}

TestSet *run_test_set(const Run *run, const GArray *rows)
{
    TestSet *tests = test_set_new();
    if (run->unpulled)
        test_set_add_all(tests, run->unpulled->tests);
    for (guint i = 0; i < rows->len; i++)
        test_set_add(tests, rows_at(rows, i)->test);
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
