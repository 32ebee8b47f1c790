/* The entries that a registry had at some time, as a digest of what each covers. A run keeps one, because
 * git cannot tell of entries that are not committed, nor of commits that a clone lacks. */
#pragma once

#include "model/match/registry.h"

typedef guint64 EntryDigest;

EntryDigest entry_digest(const Entry *entry);

/* The digests of its entries and exemptions: sorted, eight bytes each, the highest byte first. */
GBytes *entry_set_of(const Registry *registry);
bool entry_set_has(GBytes *set, EntryDigest digest);
