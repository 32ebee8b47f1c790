#include "import/described/unclaimed.h"

#include "import/common/account.h"

#define STATE_KEY "described: unclaimed"

typedef struct {
    guint account;
    Unread unread;
} HeldReport;

typedef struct {
    GArray *held;
    GHashTable *by_file; /* an interned path -> a set of offsets */
} Claims;

static void held_clear(void *held)
{
    g_free(((HeldReport *)held)->unread.message);
}

static void claims_free(void *data)
{
    Claims *claims = data;
    g_array_unref(claims->held);
    g_hash_table_unref(claims->by_file);
    g_free(claims);
}

static Claims *claims_of(Registry *registry)
{
    Claims *claims = g_datalist_get_data(&registry->importer_state, STATE_KEY);
    if (claims)
        return claims;
    claims = g_new(Claims, 1);
    claims->held = g_array_new(FALSE, FALSE, sizeof(HeldReport));
    g_array_set_clear_func(claims->held, held_clear);
    claims->by_file = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    g_datalist_set_data_full(&registry->importer_state, STATE_KEY, claims, claims_free);
    return claims;
}

static GHashTable *offsets_of(const Claims *claims, const char *path)
{
    const char *file = g_intern_string(path);
    if (!g_hash_table_contains(claims->by_file, file))
        g_hash_table_insert(claims->by_file, (char *)file, g_hash_table_new(NULL, NULL));
    return g_hash_table_lookup(claims->by_file, file);
}

void unclaimed_note(const ListScan *scan, Registry *registry)
{
    Claims *claims = claims_of(registry);
    GHashTable *offsets = offsets_of(claims, scan->path);
    for (guint i = 0; i < scan->claimed->len; i++)
        g_hash_table_add(offsets, GSIZE_TO_POINTER(g_array_index(scan->claimed, size_t, i)));
    for (guint i = 0; i < scan->unread->len; i++) {
        HeldReport held = {.account = registry->accounts->len - 1};
        held.unread = g_array_index(scan->unread, Unread, i);
        held.unread.message = g_strdup(held.unread.message);
        g_array_append_val(claims->held, held);
    }
}

void unclaimed_report(Registry *registry)
{
    const Claims *claims = g_datalist_get_data(&registry->importer_state, STATE_KEY);
    for (guint i = 0; claims && i < claims->held->len; i++) {
        const HeldReport *held = &g_array_index(claims->held, HeldReport, i);
        Account *account = &g_array_index(registry->accounts, Account, held->account);
        /* Adding it also keeps a second description from reporting it again. */
        if (!held->unread.may_be_claimed ||
            g_hash_table_add(offsets_of(claims, account->file), GSIZE_TO_POINTER(held->unread.offset)))
            import_pass_over_in(registry, account, held->unread.line, held->unread.message);
    }
    g_datalist_remove_data(&registry->importer_state, STATE_KEY);
}
