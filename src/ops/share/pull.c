#include "ops/share/pull.h"

#include "base/size.h"
#include "base/text.h"
#include "ops/share/ledger.h"
#include "remote/parcel/unpack.h"

/* A batch is held in memory, and stored in one transaction. */
enum { ROWS_IN_BATCH = 1000 * 1000, RUNS_IN_BATCH = 2000 };
#define FAILURE_BYTES_IN_BATCH (32 * MEBIBYTE)

typedef struct {
    Project *project;
    Remote *remote;
    Pulled *pulled;
    GHashTable *asked; /* the parcels that were asked for */
    bool met_newer;

    Glossary *glossary;
    GPtrArray *runs;
    GPtrArray *names; /* of those runs' parcels */
    size_t rows;
} Pull;

static void unread_run_clear(void *data)
{
    UnreadRun *run = data;
    g_free(run->name);
    g_free(run->why);
}

void pulled_clear(Pulled *pulled)
{
    g_clear_pointer(&pulled->unread, g_array_unref);
}

static void pull_clear(Pull *pull)
{
    g_hash_table_unref(pull->asked);
    glossary_free(pull->glossary);
    g_ptr_array_unref(pull->runs);
    g_ptr_array_unref(pull->names);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pull, pull_clear)

/* With each batch, so that a pull that is cut short leaves no passes without word of what they lack. */
static bool note_gaps(const Pull *pull, Store *store, GError **error)
{
    LastPull last;
    if (!store_load_last_pull(store, &last, error))
        return false;
    last.unread = MAX(last.unread, pull->pulled->unread->len);
    last.met_newer |= pull->met_newer;
    return store_save_last_pull(store, last, error);
}

static bool store_batch(Pull *pull, GError **error)
{
    if (!pull->runs->len && !pull->met_newer)
        return true;
    g_autoptr(Store) store = project_open_store(pull->project, error);
    if (!store || !note_gaps(pull, store, error))
        return false;
    for (guint i = 0; i < pull->runs->len; i++)
        if (!store_note_shared(store, pull->remote->key, pull->names->pdata[i], pull->runs->pdata[i], error))
            return false;
    FailureSource failures = glossary_failures(pull->glossary);
    Arrivals arrivals = {.runs = pull->runs, .history = pull->glossary->names, .failures = &failures};
    if (!join_runs(pull->project, store, &arrivals, &pull->pulled->merged, error) ||
        !store_commit(store, error))
        return false;
    g_ptr_array_set_size(pull->runs, 0);
    g_ptr_array_set_size(pull->names, 0);
    glossary_free(pull->glossary);
    pull->glossary = glossary_new();
    pull->rows = 0;
    return true;
}

static void refuse_parcel(void *data, const char *name, const char *why)
{
    Pull *pull = data;
    UnreadRun run = {.name = g_strdup(name), .why = g_strdup(why)};
    g_array_append_val(pull->pulled->unread, run);
}

static bool take_parcel(void *data, const Parcel *parcel, GError **error)
{
    Pull *pull = data;
    g_autoptr(GError) fault = NULL;
    Run *run = parcel_unpack(parcel, pull->glossary, &fault);
    if (!run) {
        refuse_parcel(pull, parcel->name, fault->message);
        return true;
    }
    run_doubt_future_times(run, g_get_real_time());
    g_ptr_array_add(pull->runs, run);
    g_ptr_array_add(pull->names, g_strdup(parcel->name));
    pull->rows += run->rows->len;
    bool is_full = pull->rows >= ROWS_IN_BATCH || pull->runs->len >= RUNS_IN_BATCH ||
                   pull->glossary->failure_bytes >= FAILURE_BYTES_IN_BATCH;
    return !is_full || store_batch(pull, error);
}

/* The names are lent from `holdings`. */
static GPtrArray *choose_parcels(Pull *pull, const Holdings *holdings, GError **error)
{
    g_autoptr(Store) store = store_open(pull->project->paths.db, STORE_READ, error);
    g_autoptr(Ledger) ledger = store ? ledger_load(store, pull->remote, holdings, error) : NULL;
    if (!ledger)
        return NULL;
    GArray *unread = pull->pulled->unread;
    for (guint i = unread->len; i-- > 0;)
        if (!ledger_remote_has(ledger, g_array_index(unread, UnreadRun, i).name))
            g_array_remove_index(unread, i);
    GPtrArray *wanted = g_ptr_array_new();
    for (guint i = 0; i < holdings->names->len; i++) {
        char *name = holdings->names->pdata[i];
        if (ledger_history_has(ledger, name) || !g_hash_table_add(pull->asked, g_strdup(name)))
            continue;
        if (parcel_name_is_valid(name))
            g_ptr_array_add(wanted, name);
        else
            refuse_parcel(pull, name, "unskip gives no run such a name");
    }
    return wanted;
}

/* A run that could not be had may just have been replaced by `gc`, so the remote is then listed again. */
static bool fetch_all(Pull *pull, Holdings *holdings, GError **error)
{
    Receiver receiver = {.take = take_parcel, .refuse = refuse_parcel, .data = pull};
    while (true) {
        if (!remote_list(pull->remote, holdings, error))
            return false;
        pull->met_newer = holdings->has_newer;
        g_autoptr(GPtrArray) wanted = choose_parcels(pull, holdings, error);
        guint unread = pull->pulled->unread->len;
        if (!wanted || !remote_fetch(pull->remote, wanted, &receiver, error))
            return false;
        if (pull->pulled->unread->len == unread)
            return store_batch(pull, error);
    }
}

static bool note_pull(Project *project, LastPull last, GError **error)
{
    g_autoptr(Store) store = project_open_store(project, error);
    return store && store_save_last_pull(store, last, error) && store_commit(store, error);
}

bool pull_runs(Project *project, Remote *remote, Pulled *pulled, GError **error)
{
    *pulled = (Pulled){.unread = g_array_new(FALSE, FALSE, sizeof(UnreadRun))};
    g_array_set_clear_func(pulled->unread, unread_run_clear);
    g_auto(Pull) pull = {
        .project = project,
        .remote = remote,
        .pulled = pulled,
        .asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .glossary = glossary_new(),
        .runs = runs_new(),
        .names = g_ptr_array_new_with_free_func(g_free),
    };
    gint64 started_at = g_get_real_time();
    g_auto(Holdings) holdings = {0};
    if (!fetch_all(&pull, &holdings, error))
        return false;
    /* That is no whole pull, so the last one stays as old as it is. */
    if (holdings.has_newer) {
        guint count = pulled->merged.added;
        return fail(error,
                    "%s has runs from a newer unskip; upgrade unskip to pull them (%u older %s pulled)",
                    remote->label, count, text_plural(count, "run was", "runs were"));
    }
    return note_pull(project, (LastPull){.at = started_at, .unread = pulled->unread->len}, error);
}
