/* Finds entries by a word that a user types. */
#pragma once

#include "base/error.h"
#include "model/match/registry.h"

/* Whether the word has a star, and is not itself an id or a place. */
bool entry_lookup_is_glob(const Registry *registry, const char *word);
/* The Entries that the word could mean. An id wins over FILE:LINE, and that over a glob or a prefix. */
GPtrArray *entry_lookup_candidates(const Registry *registry, const char *word);
/* The same, but it fails if there are none, or several for a word that is no glob. */
GPtrArray *entry_lookup(const Registry *registry, const char *word, GError **error);
/* The error for a word that could mean each of these Entries. */
bool entry_lookup_fail_ambiguous(const char *word, const GPtrArray *candidates, GError **error);
/* The id that the word is most likely a misspelling of, or NULL. */
const char *entry_lookup_nearest(const Registry *registry, const char *word);
