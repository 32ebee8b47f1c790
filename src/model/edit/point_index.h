/* Finds the points that a match for a few tests must leave out, without going through the whole suite.
 *
 * A point that shares a rare value with those tests is looked at by itself. All others differ, for that
 * match, only in common values such as the dtype. Those with the same ones form a crowd, and one of them
 * stands for it. */
#pragma once

#include "model/edit/edit.h"

typedef struct PointIndex PointIndex;

/* Lends the points. */
PointIndex *point_index_new(const GPtrArray *points);
void point_index_free(PointIndex *index);

/* Gives points that stand for those of all other tests than `inside` has, in a match on `keys` or `test`.
 * They are lent until the next call. */
const GPtrArray *point_index_find_outside(PointIndex *index, const GPtrArray *inside, const GPtrArray *keys);
/* How many points the one at this place of that array stands for. */
guint point_index_count(const PointIndex *index, guint place);
/* Appends them. */
void point_index_list(const PointIndex *index, guint place, GPtrArray *points);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PointIndex, point_index_free)
