/* Holds a registry that was loaded from edited text against the one from before. */
#pragma once

#include "model/edit/edit.h"
#include "model/history/history.h"
#include "model/match/registry.h"

/* Succeeds if only the entries of `edits` differ, and they cover just what they are meant to. Renumbers
 * entries of `after`. */
bool edits_check(const Registry *before, Registry *after, const GPtrArray *edits, const History *history,
                 GError **error);

/* The entries of `registry` that have no equal in `other`, lent. */
GPtrArray *edits_find_unpaired(const Registry *registry, const Registry *other);
guint edits_count_not_understood(const Registry *registry);
