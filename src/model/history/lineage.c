#include "model/history/lineage.h"

#include "base/order.h"

/* A run takes two turns, since its passes are as old as they could be and its failures as new. */
typedef struct {
    Run *run;
    bool is_failure;
    Revision revision;
    gint64 time;
} Turn;

static int compare_turns(const void *a, const void *b)
{
    const Turn *x = a;
    const Turn *y = b;
    if (x->revision != y->revision)
        return order_numbers(x->revision, y->revision);
    if (x->time != y->time)
        return order_numbers(x->time, y->time);
    if (x->is_failure != y->is_failure)
        return order_numbers(x->is_failure, y->is_failure);
    if (x->run->times.first != y->run->times.first)
        return order_numbers(x->run->times.first, y->run->times.first);
    if (!x->run->files->len || !y->run->files->len)
        return 0;
    return strcmp(run_file(x->run, 0)->fingerprint.hex, run_file(y->run, 0)->fingerprint.hex);
}

/* A turn without a revision goes to the newest one that had run by its time. `turns` are sorted by time. */
static void lend_revisions(GArray *turns)
{
    Revision newest = 0;
    for (guint i = 0; i < turns->len; i++) {
        Turn *turn = &g_array_index(turns, Turn, i);
        const Standing *standing = &turn->run->standing;
        turn->revision = standing->revision;
        newest = MAX(newest, turn->revision);
        if (!turn->revision || (turn->is_failure && standing->is_above_revision))
            turn->revision = newest;
    }
}

void lineage_order_runs(const GPtrArray *runs)
{
    g_autoptr(GArray) turns = g_array_sized_new(FALSE, FALSE, sizeof(Turn), 2 * runs->len);
    for (guint i = 0; i < runs->len; i++) {
        Run *run = runs->pdata[i];
        Turn pass = {.run = run, .time = run_earliest_time(run)};
        Turn failure = {.run = run, .is_failure = true, .time = run_latest_time(run)};
        g_array_append_val(turns, pass);
        g_array_append_val(turns, failure);
    }
    g_array_sort(turns, compare_turns);
    lend_revisions(turns);
    g_array_sort(turns, compare_turns);
    for (guint i = 0; i < turns->len; i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        if (turn->is_failure)
            turn->run->standing.failure_turn = i;
        else
            turn->run->standing.pass_turn = i;
    }
}

static bool is_later(const Run *run, const Run *earlier)
{
    return run_earliest_time(run) > run_latest_time(earlier);
}

static bool needs_time(const Run *run)
{
    return !run->standing.revision || run->standing.is_above_revision;
}

/* Where git lacks a commit of this branch, its date still shows an old workflow that ran again. */
static bool needs_commit_date(const Run *run)
{
    return !run->standing.revision && run_counts(run) && run->code.committed_at;
}

static bool follows_in_code(const Lineage *lineage, const Run *run, const Run *earlier)
{
    if (run->standing.revision == earlier->standing.revision)
        return is_later(run, earlier);
    return ancestry_contains(lineage->ancestry, run->standing.revision, earlier->standing.revision);
}

static bool has_older_commit(const Run *run, const Run *other)
{
    return run->code.committed_at && run->code.committed_at < other->code.committed_at;
}

bool lineage_follows(const Lineage *lineage, const Run *run, const Run *earlier)
{
    if (earlier->standing.revision && !follows_in_code(lineage, run, earlier))
        return false;
    if (needs_commit_date(earlier) && has_older_commit(run, earlier))
        return false;
    return !needs_time(earlier) || is_later(run, earlier);
}

bool lineage_has_same_code(const Lineage *lineage, const Run *run, const Run *other)
{
    return run_has_same_code(run, other) || (lineage->differs_only_in_registry &&
                                             lineage->differs_only_in_registry(lineage->data, run, other));
}

bool lineage_has_other_code(const Lineage *lineage, const Run *run, const Run *other)
{
    Revision ours = run->standing.revision;
    Revision theirs = other->standing.revision;
    return ours && theirs && !ancestry_contains(lineage->ancestry, theirs, ours);
}

bool lineage_had_entry(const Lineage *lineage, const Run *run, const Entry *entry, const Subject *subject)
{
    if (run_earliest_time(run) < entry->dates.added_at)
        return false;
    return !lineage->had_entry || lineage->had_entry(lineage->data, run, entry, subject);
}

bool lineage_fix_was_undone(const Lineage *lineage, const Run *failure, const Run *first_pass,
                            const Run *pass)
{
    return lineage->fix_was_undone && lineage->fix_was_undone(lineage->data, failure, first_pass, pass);
}

/* Whether whatever follows `run` in code also follows `other`. */
static bool stands_for(const Lineage *lineage, const Run *run, const Run *other)
{
    if (run->standing.revision == other->standing.revision)
        return run_latest_time(run) >= run_latest_time(other);
    return ancestry_contains(lineage->ancestry, run->standing.revision, other->standing.revision);
}

static void add_placed(Barrier *barrier, const Lineage *lineage, const Run *run)
{
    if (!barrier->placed)
        barrier->placed = g_ptr_array_new();
    for (guint i = barrier->placed->len; i-- > 0;) {
        if (stands_for(lineage, barrier->placed->pdata[i], run))
            return;
        if (stands_for(lineage, run, barrier->placed->pdata[i]))
            g_ptr_array_remove_index_fast(barrier->placed, i);
    }
    g_ptr_array_add(barrier->placed, (Run *)run);
}

void barrier_add(Barrier *barrier, const Lineage *lineage, const Run *run)
{
    if (run->standing.revision)
        add_placed(barrier, lineage, run);
    if (needs_time(run) && (!barrier->latest || run_latest_time(run) > run_latest_time(barrier->latest)))
        barrier->latest = run;
    if (needs_commit_date(run) &&
        (!barrier->latest_committed || has_older_commit(barrier->latest_committed, run)))
        barrier->latest_committed = run;
}

bool barrier_is_passed_by(const Barrier *barrier, const Lineage *lineage, const Run *run)
{
    for (guint i = 0; barrier->placed && i < barrier->placed->len; i++)
        if (!follows_in_code(lineage, run, barrier->placed->pdata[i]))
            return false;
    if (barrier->latest_committed && has_older_commit(run, barrier->latest_committed))
        return false;
    return !barrier->latest || is_later(run, barrier->latest);
}

void barrier_clear(Barrier *barrier)
{
    g_clear_pointer(&barrier->placed, g_ptr_array_unref);
    *barrier = (Barrier){0};
}
