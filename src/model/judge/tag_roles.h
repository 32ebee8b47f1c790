/* Which tags say nothing about a run's environment. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"

/* The set of `policy.labels`, and of the tags that only count up, such as a build's number. */
GHashTable *tags_find_ignored(const Registry *registry, const History *history);
/* The tags that are not ignored, sorted. */
Facets *tags_without(const Facets *tags, GHashTable *ignored);
/* A tag that has another value in every run, and so is likely a label; NULL if there is none. */
char *tags_find_unrepeated(const History *history, GHashTable *ignored);
