#include "ops/share/push.h"

#include "base/size.h"
#include "ops/share/fork_job.h"
#include "ops/share/ledger.h"
#include "ops/share/top_up.h"
#include "remote/parcel/pack.h"
#include "remote/parcel/unpack.h"

#define BYTES_IN_BATCH (64 * MEBIBYTE)

typedef struct {
    Project *project;
    Remote *remote;
    const Holdings *holdings;
    GHashTable *handled; /* the numbers of the runs that earlier batches dealt with */
    Pushed *pushed;
} Push;

/* The history is not kept open while a batch travels, so that a slow network holds up no writer. */
typedef struct {
    History *history;   /* owns the runs */
    GPtrArray *runs;    /* those that were packed */
    GPtrArray *parcels; /* theirs */
    GPtrArray *to_send; /* those of the parcels that the remote lacks */
    size_t size;
} PushBatch;

static void push_batch_clear(PushBatch *batch)
{
    g_clear_pointer(&batch->history, history_free);
    g_ptr_array_unref(batch->runs);
    g_ptr_array_unref(batch->parcels);
    g_ptr_array_unref(batch->to_send);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PushBatch, push_batch_clear)

static bool is_full(const PushBatch *batch)
{
    return batch->size >= BYTES_IN_BATCH;
}

static bool refuse_run(Push *push, const Run *run, const char *why)
{
    g_autofree char *label = run_label(run);
    project_note(push->project, "%s is not pushed: %s", label, why);
    push->pushed->refused++;
    return true;
}

static bool pack_run(Push *push, const Ledger *ledger, const PackSource *source, Run *run, PushBatch *batch,
                     GError **error)
{
    if (run->unpulled)
        return refuse_run(push, run,
                          "it is only partly pulled; `unskip pull --all` fetches the rest from its remote");
    g_autoptr(Parcel) parcel = parcel_pack(source, run, error);
    if (!parcel)
        return false;
    g_autoptr(GError) fault = NULL;
    if (!parcel_check_limits(parcel, &fault))
        return refuse_run(push, run, fault->message);
    /* A push that was killed may have got that far. */
    if (ledger_remote_has(ledger, parcel->name))
        push->pushed->known++;
    else
        g_ptr_array_add(batch->to_send, parcel);
    batch->size += parcel_size(parcel);
    g_ptr_array_add(batch->runs, run);
    g_ptr_array_add(batch->parcels, g_steal_pointer(&parcel));
    return true;
}

static bool fill_batch(Push *push, PushBatch *batch, GError **error)
{
    g_autoptr(Store) store = store_open(push->project->paths.db, STORE_READ, error);
    batch->history = store ? store_load(store, error) : NULL;
    g_autoptr(Ledger) ledger =
        batch->history ? ledger_load(store, push->remote, push->holdings, error) : NULL;
    if (!ledger)
        return false;
    FailureSource failures = store_failures(store);
    PackSource source = {
        .history = batch->history,
        .failures = &failures,
        .sharing = push->project->registry->policy.push_failures,
    };
    for (guint i = 0; i < history_run_count(batch->history) && !is_full(batch); i++) {
        Run *run = history_run(batch->history, i);
        if (!g_hash_table_add(push->handled, GSIZE_TO_POINTER(run->number)))
            continue;
        if (ledger_remote_has_run(ledger, run))
            push->pushed->known++;
        else if (!pack_run(push, ledger, &source, run, batch, error))
            return false;
    }
    return true;
}

static bool note_batch(const Push *push, const PushBatch *batch, GError **error)
{
    if (!batch->runs->len)
        return true;
    g_autoptr(Store) store = project_open_store(push->project, error);
    for (guint i = 0; store && i < batch->runs->len; i++) {
        const Parcel *parcel = batch->parcels->pdata[i];
        if (!store_note_shared(store, push->remote->key, parcel->name, batch->runs->pdata[i], error))
            return false;
    }
    return store && store_commit(store, error);
}

static bool is_news(const Ledger *ledger, const Run *run)
{
    return !ledger_remote_has_run(ledger, run);
}

/* A partly pulled run may have got another shard here, and only a whole run can be pushed. */
static bool complete_grown_runs(Project *project, Remote *remote, const Holdings *holdings, GError **error)
{
    g_auto(Pulled) pulled = pulled_new();
    TopUp top_up = {.project = project, .remote = remote, .holdings = holdings, .pulled = &pulled};
    return !remote->operations->can_select || top_up_whole_runs(&top_up, is_news, error);
}

bool push_runs(Project *project, Remote *remote, Pushed *pushed, GError **error)
{
    *pushed = (Pushed){.is_fork = is_job_of_fork()};
    if (pushed->is_fork)
        return true;
    store_pause_reading(project->store);
    g_auto(Holdings) holdings = {0};
    if (!remote_list(remote, &holdings, error) || !complete_grown_runs(project, remote, &holdings, error))
        return false;
    if (holdings.has_newer)
        project_note(project, "%s has runs from a newer unskip; upgrade unskip to pull them", remote->label);
    g_autoptr(GHashTable) handled = g_hash_table_new(NULL, NULL);
    Push push = {
        .project = project, .remote = remote, .holdings = &holdings, .handled = handled, .pushed = pushed};
    while (true) {
        g_auto(PushBatch) batch = {
            .runs = g_ptr_array_new(),
            .parcels = g_ptr_array_new_with_free_func((GDestroyNotify)parcel_free),
            .to_send = g_ptr_array_new(),
        };
        if (!fill_batch(&push, &batch, error) || !remote_send(remote, batch.to_send, error) ||
            !note_batch(&push, &batch, error))
            return false;
        pushed->sent += batch.to_send->len;
        if (!is_full(&batch))
            return true;
    }
}
