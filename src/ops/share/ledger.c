#include "ops/share/ledger.h"

#include "base/text.h"
#include "model/history/run_parts.h"

struct Ledger {
    const Remote *remote;
    const Holdings *holdings;
    GHashTable *there;      /* the remote's parcels */
    GHashTable *here;       /* those that were pushed or pulled */
    GHashTable *files;      /* by fingerprint, a RemoteFile for each that the remote has */
    GHashTable *files_of;   /* by name, the fingerprints in each parcel that is both here and there */
    GHashTable *parcels_of; /* the other way round */
};

typedef struct {
    unsigned claims;
    gint64 stored_at; /* of its newest parcel */
} RemoteFile;

static void add_to_set_of(GHashTable *sets, const char *key, const char *word)
{
    if (!g_hash_table_contains(sets, key))
        g_hash_table_insert(sets, g_strdup(key), word_set_new());
    word_set_add(g_hash_table_lookup(sets, key), word);
}

static void add_file(void *data, const SharedFile *file)
{
    Ledger *ledger = data;
    g_hash_table_add(ledger->here, g_strdup(file->parcel));
    if (ledger_remote_has(ledger, file->parcel)) {
        add_to_set_of(ledger->files_of, file->parcel, file->fingerprint);
        add_to_set_of(ledger->parcels_of, file->fingerprint, file->parcel);
    }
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
        .here = word_set_new(),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .files_of =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        .parcels_of =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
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
    g_hash_table_unref(ledger->files_of);
    g_hash_table_unref(ledger->parcels_of);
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

/* A parcel with a file of another run would bring that run's results. */
static FileFate find_parcels_of_file(const Ledger *ledger, const char *file, GHashTable *own_files,
                                     GPtrArray *names)
{
    GHashTable *holders = g_hash_table_lookup(ledger->parcels_of, file);
    if (!holders)
        return g_hash_table_contains(ledger->files, file) ? FILES_DROPPED : FILES_MISSING;
    FileFate fate = FILES_MISSING;
    g_autoptr(GList) parcels = g_hash_table_get_keys(holders);
    for (const GList *parcel = parcels; parcel; parcel = parcel->next) {
        if (word_set_has_all(own_files, g_hash_table_lookup(ledger->files_of, parcel->data))) {
            texts_add_once(names, g_strdup(parcel->data));
            fate = FILES_THERE;
        }
    }
    return fate;
}

FileFate ledger_find_parcels(const Ledger *ledger, const Run *run, GPtrArray *names)
{
    g_autoptr(GHashTable) own_files = word_set_new();
    for (guint i = 0; i < run->files->len; i++)
        word_set_add(own_files, run_file(run, i)->fingerprint.hex);
    FileFate worst = FILES_THERE;
    g_autoptr(GList) files = g_hash_table_get_keys(run->unpulled->files);
    for (const GList *file = files; file; file = file->next) {
        FileFate fate = find_parcels_of_file(ledger, file->data, own_files, names);
        worst = MAX(worst, fate);
    }
    /* What `gc` kept of it may be in a parcel that has not been pulled yet. */
    if (worst == FILES_DROPPED && g_hash_table_size(ledger->files_of) < g_hash_table_size(ledger->there))
        return FILES_MISSING;
    g_ptr_array_sort(names, text_compare_indirect);
    return worst;
}
