/* Tags that describe this machine and its packages, spelt as the history spells them, so that a run lands in
 * the environment that it belongs to.
 *
 * `history_tags` has the values of each key, newest first. `named_keys` is the set of those that the registry
 * names, or NULL. */
#pragma once

#include "model/match/facets.h"

bool machine_tag_is_used(const char *key, const Facets *history_tags, GHashTable *named_keys);
/* Adds what was detected, unless `tags` has the key. Any key but `os` and `arch` has a version. If it cannot
 * be matched with the history's values, it is added in its plain form for a named key, and left out for any
 * other. */
void machine_tags_add(Facets *tags, const Facets *history_tags, GHashTable *named_keys, const char *key,
                      const char *detected);
/* Whether the tags name an operating system that is surely not this machine's. */
bool machine_tags_name_other_system(const Facets *tags);
/* Adds this machine's `os` and `arch` in that way, if they are used. */
void machine_tags_fill(Facets *tags, const Facets *history_tags, GHashTable *named_keys);
