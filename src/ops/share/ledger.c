#include "ops/share/ledger.h"

#include "model/history/run_parts.h"

struct Ledger {
    const Remote *remote;
    const Holdings *holdings;
    GHashTable *there; /* the remote's parcels */
    GHashTable *here;  /* those that were pushed or pulled */
    GHashTable *files; /* by fingerprint, a RemoteFile for each that the remote has */
};

typedef struct {
    unsigned claims;
    gint64 stored_at; /* of its newest parcel */
} RemoteFile;

static void add_file(void *data, const SharedFile *file)
{
    Ledger *ledger = data;
    g_hash_table_add(ledger->here, g_strdup(file->parcel));
    /* What `gc` dropped must not come back with the next push. A remote that was wiped gets it all again. */
    bool was_dropped = ledger->holdings->was_trimmed && g_str_equal(file->remote, ledger->remote->key);
    if (!was_dropped && !ledger_remote_has(ledger, file->parcel))
        return;
    RemoteFile *known = g_hash_table_lookup(ledger->files, file->fingerprint);
    if (!known) {
        known = g_new0(RemoteFile, 1);
        g_hash_table_insert(ledger->files, g_strdup(file->fingerprint), known);
    }
    known->claims |= file->claims;
    known->stored_at = MAX(known->stored_at, parcel_name_time(file->parcel));
}

Ledger *ledger_load(Store *store, const Remote *remote, const Holdings *holdings, GError **error)
{
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .remote = remote,
        .holdings = holdings,
        .there = g_hash_table_new(g_str_hash, g_str_equal),
        .here = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    for (guint i = 0; i < holdings->names->len; i++)
        g_hash_table_add(ledger->there, holdings->names->pdata[i]);
    return store_visit_shared(store, add_file, ledger, error) ? g_steal_pointer(&ledger) : NULL;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->there);
    g_hash_table_unref(ledger->here);
    g_hash_table_unref(ledger->files);
    g_free(ledger);
}

bool ledger_history_has(const Ledger *ledger, const char *parcel)
{
    return g_hash_table_contains(ledger->here, parcel);
}

bool ledger_remote_has(const Ledger *ledger, const char *parcel)
{
    return g_hash_table_contains(ledger->there, parcel);
}

bool ledger_remote_has_run(const Ledger *ledger, const Run *run)
{
    unsigned untold = run_claims(run);
    for (guint i = 0; i < run->files->len; i++) {
        const RemoteFile *known = g_hash_table_lookup(ledger->files, run_file(run, i)->fingerprint.hex);
        if (!known || (known->stored_at < run->times.stored && run_may_fail_again(run)))
            return false;
        untold &= ~known->claims;
    }
    return !untold;
}
