/* A Matcher for a search that needs only one test for each entry. It stops offering an entry that has its
 * answer, since one that suits every test would otherwise be offered for them all. */
#pragma once

#include "model/match/entry.h"

typedef struct WaitingEntries WaitingEntries;

/* As matcher_new(). It keeps a reference to `unsure_keys`. */
WaitingEntries *waiting_entries_new(const GPtrArray *entries, GHashTable *unsure_keys);
void waiting_entries_free(WaitingEntries *waiting);
/* The waiting entries that might select the subject. */
GPtrArray *waiting_entries_find(WaitingEntries *waiting, const Subject *subject);
void waiting_entries_remove(WaitingEntries *waiting, const Entry *entry);
bool waiting_entries_are_left(const WaitingEntries *waiting);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaitingEntries, waiting_entries_free)
