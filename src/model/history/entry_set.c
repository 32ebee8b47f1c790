#include "model/history/entry_set.h"

#include "base/digest.h"

#include <stdlib.h>

EntryDigest entry_digest(const Entry *entry)
{
    g_autofree char *key = entry_coverage_key(entry);
    return digest_wide(key).low;
}

static int compare_digests(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(EntryDigest));
}

static void add_digests(GArray *digests, const GPtrArray *entries)
{
    for (guint i = 0; i < entries->len; i++) {
        EntryDigest stored = GUINT64_TO_BE(entry_digest(entries->pdata[i]));
        g_array_append_val(digests, stored);
    }
}

GBytes *entry_set_of(const Registry *registry)
{
    g_autoptr(GArray) digests = g_array_new(FALSE, FALSE, sizeof(EntryDigest));
    add_digests(digests, registry->entries);
    add_digests(digests, registry->exemptions);
    g_array_sort(digests, compare_digests);
    return g_bytes_new(digests->data, digests->len * sizeof(EntryDigest));
}

bool entry_set_has(GBytes *set, EntryDigest digest)
{
    EntryDigest stored = GUINT64_TO_BE(digest);
    gsize size;
    const void *digests = g_bytes_get_data(set, &size);
    return size && bsearch(&stored, digests, size / sizeof stored, sizeof stored, compare_digests);
}
