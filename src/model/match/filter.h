/* What --where asks for: any number of KEY=VALUE matches and `when` conditions, all of which must hold. */
#pragma once

#include "model/match/entry.h"

typedef struct Filter Filter;

/* `terms` may be NULL. */
Filter *filter_parse(char *const *terms, GError **error);
void filter_free(Filter *filter);
bool filter_accepts(const Filter *filter, const Subject *subject);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filter, filter_free)
