#include "ops/share/ledger.h"

#include "model/history/run_parts.h"

struct Ledger {
    const Remote *remote;
    const Holdings *holdings;
    GHashTable *there;  /* the remote's parcels */
    GHashTable *here;   /* those that were pushed or pulled */
    GHashTable *claims; /* by fingerprint, of each file that the remote has */
};

static void add_file(void *data, const SharedFile *file)
{
    Ledger *ledger = data;
    g_hash_table_add(ledger->here, g_strdup(file->parcel));
    /* What `gc` dropped must not come back with the next push. A remote that was wiped gets it all again. */
    bool was_dropped = ledger->holdings->was_trimmed && g_str_equal(file->remote, ledger->remote->key);
    if (!was_dropped && !ledger_remote_has(ledger, file->parcel))
        return;
    unsigned claims = GPOINTER_TO_UINT(g_hash_table_lookup(ledger->claims, file->fingerprint));
    g_hash_table_insert(ledger->claims, g_strdup(file->fingerprint), GUINT_TO_POINTER(claims | file->claims));
}

Ledger *ledger_load(Store *store, const Remote *remote, const Holdings *holdings, GError **error)
{
    g_autoptr(Ledger) ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .remote = remote,
        .holdings = holdings,
        .there = g_hash_table_new(g_str_hash, g_str_equal),
        .here = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .claims = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (guint i = 0; i < holdings->names->len; i++)
        g_hash_table_add(ledger->there, holdings->names->pdata[i]);
    return store_visit_shared(store, add_file, ledger, error) ? g_steal_pointer(&ledger) : NULL;
}

void ledger_free(Ledger *ledger)
{
    g_hash_table_unref(ledger->there);
    g_hash_table_unref(ledger->here);
    g_hash_table_unref(ledger->claims);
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
        void *claims;
        if (!g_hash_table_lookup_extended(ledger->claims, run_file(run, i)->fingerprint.hex, NULL, &claims))
            return false;
        untold &= ~GPOINTER_TO_UINT(claims);
    }
    return !untold;
}
