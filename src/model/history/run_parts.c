#include "model/history/run_parts.h"

#include "base/text.h"

static bool has_tags_of(const Run *run, const Run *other, GHashTable *labels)
{
    FACETS_EACH (tag, other->tags)
        if (!g_hash_table_contains(labels, tag.key) && !facets_have(run->tags, tag.key, tag.value))
            return false;
    return true;
}

static char *find_code_conflict(const RunCode *code, const RunCode *other)
{
    if (code->commit && other->commit && !g_str_equal(code->commit, other->commit))
        return g_strdup_printf("it ran on commit %.12s", code->commit);
    if (code->dirty && other->dirty && code->changes && other->changes &&
        !object_id_equal(&code->tree, &other->tree))
        return g_strdup("it ran on other uncommitted changes");
    return NULL;
}

char *run_conflict(const Run *run, const Run *part, GHashTable *labels)
{
    if (run->kind != part->kind)
        return g_strdup_printf("it is a run of kind '%s'", run_kind_names[run->kind]);
    if (run->lifted != part->lifted)
        return g_strdup(run->lifted ? "it is lifted" : "it is not lifted");
    char *code_conflict = find_code_conflict(&run->code, &part->code);
    if (code_conflict)
        return code_conflict;
    guint shard_count = run->extent.shard_count;
    if (shard_count && part->extent.shard_count && shard_count != part->extent.shard_count)
        return g_strdup_printf("it has %u shards", shard_count);
    if (has_tags_of(run, part, labels) && has_tags_of(part, run, labels))
        return NULL;
    g_autofree char *tags = facets_describe(run->tags);
    return g_strdup_printf("its tags are: %s", text_or(tags, "none"));
}

static void keep_first(char **kept, const char *other)
{
    if (!*kept)
        *kept = g_strdup(other);
}

static void keep_if_equal(GBytes **kept, GBytes *other)
{
    if (*kept && !(other && g_bytes_equal(*kept, other)))
        g_clear_pointer(kept, g_bytes_unref);
}

static void absorb_times(RunTimes *times, const RunTimes *part)
{
    times->first = MIN(times->first, part->first);
    times->last = MAX(times->last, part->last);
    times->stored = MIN(times->stored, part->stored);
    times->is_ahead |= part->is_ahead;
}

/* What the parts disagree about is unknown for the whole, whichever came first. */
static void absorb_code(RunCode *code, const RunCode *part)
{
    keep_first(&code->commit, part->commit);
    keep_first(&code->branch, part->branch);
    code->committed_at = MAX(code->committed_at, part->committed_at);
    if (part->dirty && !code->dirty) {
        code->dirty = true;
        code->tree = part->tree;
        code->changes = part->changes ? g_array_ref(part->changes) : NULL;
    } else if (!code->dirty && !object_id_is_set(&code->tree)) {
        code->tree = part->tree;
    }
    if (g_strcmp0(code->packages, part->packages) != 0)
        g_clear_pointer(&code->packages, g_free);
    keep_if_equal(&code->entries, part->entries);
    keep_if_equal(&code->masks, part->masks);
}

void run_extent_absorb(RunExtent *extent, const RunExtent *part)
{
    extent->claimed_complete |= part->claimed_complete;
    extent->may_have_stopped_early |= part->may_have_stopped_early;
    extent->trimmed |= part->trimmed;
    extent->shard_count = MAX(extent->shard_count, part->shard_count);
    if (part->before_trim.tests > extent->before_trim.tests)
        extent->before_trim = part->before_trim;
    keep_first(&extent->broken, part->broken);
    keep_first(&extent->partial, part->partial);
}

static GHashTable *collect_fingerprints(const Run *run)
{
    GHashTable *fingerprints = word_set_new();
    for (guint i = 0; i < run->files->len; i++)
        g_hash_table_add(fingerprints, g_strdup(run_file(run, i)->fingerprint.hex));
    return fingerprints;
}

static bool has_files_of(const Run *run, const Run *other)
{
    g_autoptr(GHashTable) fingerprints = collect_fingerprints(run);
    for (guint i = 0; i < other->files->len; i++)
        if (!g_hash_table_contains(fingerprints, run_file(other, i)->fingerprint.hex))
            return false;
    return true;
}

static bool knows_outcomes(const Run *run)
{
    return !run->unpulled || !run->unpulled->lacks_outcomes;
}

/* Sets the counts that the run will have with the part. Returns whether their outcomes are known. */
static bool count_with(Run *run, const Run *part)
{
    g_autoptr(TestSet) tests = run_test_set(run, run->rows);
    g_autoptr(TestSet) added_tests = run_test_set(part, part->rows);
    test_set_add_all(tests, added_tests);
    guint size = test_set_count(tests);
    guint own[OUTCOME_COUNT];
    guint added[OUTCOME_COUNT];
    guint own_size = run_count(run, own);
    guint added_size = run_count(part, added);
    bool is_later_state = size == added_size && has_files_of(part, run) && knows_outcomes(part);
    bool is_apart = size == own_size + added_size && knows_outcomes(run) && knows_outcomes(part);
    memset(run->stored_counts, 0, sizeof run->stored_counts);
    if (is_later_state) {
        memcpy(run->stored_counts, added, sizeof added);
    } else if (is_apart) {
        for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++)
            run->stored_counts[outcome] = own[outcome] + added[outcome];
    } else {
        run->stored_counts[OUTCOME_LISTED] = size;
    }
    return is_later_state || is_apart;
}

static void absorb_unpulled(Run *run, const Run *part)
{
    bool has_outcomes = count_with(run, part);
    if (!run->unpulled)
        run->unpulled = unpulled_new();
    if (part->unpulled)
        unpulled_add(run->unpulled, part->unpulled);
    run->unpulled->lacks_outcomes = !has_outcomes;
}

static void absorb_files(Run *run, const Run *part)
{
    g_autoptr(GHashTable) fingerprints = collect_fingerprints(run);
    for (guint i = 0; i < part->files->len; i++)
        if (g_hash_table_add(fingerprints, g_strdup(run_file(part, i)->fingerprint.hex)))
            run_add_file(run, run_file(part, i));
}

void run_absorb(Run *run, const Run *part)
{
    if (run->unpulled || part->unpulled)
        absorb_unpulled(run, part);
    absorb_times(&run->times, &part->times);
    absorb_code(&run->code, &part->code);
    run_extent_absorb(&run->extent, &part->extent);
    facets_fill(run->shared_keys, part->shared_keys);
    absorb_files(run, part);
    g_array_append_vals(run->rows, part->rows->data, part->rows->len);
    rows_fold(run->rows);
}

void run_mark_broken(Run *run, const char *why)
{
    rows_doubt_passes(run->rows);
    run->extent.broken = g_strdup(why);
    if (run->unpulled)
        run->unpulled->doubts_passes = true;
}

static void add_unpulled_rows(Run *run, const Run *part)
{
    g_autoptr(GArray) rows = rows_new();
    for (guint i = 0; i < part->rows->len; i++)
        if (run_left_unpulled(run, run_row(part, i)->test))
            g_array_append_vals(rows, run_row(part, i), 1);
    if (run->unpulled->doubts_passes)
        rows_doubt_passes(rows);
    rows_drop_copies(rows, run->rows);
    g_array_append_vals(run->rows, rows->data, rows->len);
    rows_fold(run->rows);
}

static bool has_broken_part(const GPtrArray *parts)
{
    for (guint i = 0; i < parts->len; i++)
        if (((Run *)parts->pdata[i])->extent.broken)
            return true;
    return false;
}

void run_top_up(Run *run, const GPtrArray *parts)
{
    /* The same files may have been pushed by someone who did not know how their runner exited. */
    if (run->extent.broken && !has_broken_part(parts))
        run->unpulled->doubts_passes = true;
    g_autoptr(TestSet) still_there = test_set_new();
    for (guint i = 0; i < parts->len; i++) {
        const Run *part = parts->pdata[i];
        add_unpulled_rows(run, part);
        run->extent.trimmed |= part->extent.trimmed;
        if (part->unpulled)
            test_set_add_all(still_there, part->unpulled->tests);
    }
    test_set_keep(run->unpulled->tests, still_there);
    if (!test_set_next(run->unpulled->tests, 0))
        g_clear_pointer(&run->unpulled, unpulled_free);
}

bool run_can_fill_in(const Run *run, const Run *copy)
{
    if (!run->unpulled || copy->unpulled || copy->extent.trimmed)
        return false;
    /* Its passes would lack the doubt that the run's own have. */
    if (run->extent.broken && !copy->extent.broken)
        return false;
    for (guint i = 0; i < copy->files->len; i++)
        if (g_hash_table_contains(run->unpulled->files, run_file(copy, i)->fingerprint.hex))
            return true;
    return false;
}

void run_fill_in(Run *run, const Run *copy)
{
    add_unpulled_rows(run, copy);
    for (guint i = 0; i < copy->files->len; i++)
        g_hash_table_remove(run->unpulled->files, run_file(copy, i)->fingerprint.hex);
    /* Until then, another of its files may have further results of the same tests. */
    if (!g_hash_table_size(run->unpulled->files))
        g_clear_pointer(&run->unpulled, unpulled_free);
}

bool run_correct(Run *stored, const Run *header, guint files_given)
{
    bool same_files = stored->files->len == files_given;
    bool now_complete =
        header->extent.claimed_complete && !stored->extent.claimed_complete && (same_files || stored->name);
    bool now_lifted = header->lifted && !stored->lifted && same_files;
    stored->extent.claimed_complete |= now_complete;
    stored->lifted |= now_lifted;
    return now_complete || now_lifted;
}

bool run_may_fail_again(const Run *run)
{
    bool is_undated = false;
    for (guint i = 0; i < run->files->len; i++)
        is_undated |= !run_file(run, i)->written_at;
    if (!is_undated)
        return false;
    if (!knows_outcomes(run))
        return true;
    guint outcomes[OUTCOME_COUNT];
    run_count(run, outcomes);
    return outcomes[OUTCOME_FAIL] || outcomes[OUTCOME_ERROR] || outcomes[OUTCOME_XFAIL];
}

unsigned run_claims(const Run *run)
{
    enum { CLAIM_COMPLETE = 1, CLAIM_LIFTED = 2, CLAIM_BROKEN = 4 };
    unsigned claims = 0;
    if (run->extent.claimed_complete)
        claims |= CLAIM_COMPLETE;
    if (run->lifted)
        claims |= CLAIM_LIFTED;
    if (run->extent.broken)
        claims |= CLAIM_BROKEN;
    return claims;
}
