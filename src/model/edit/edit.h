/* A change to one entry, as it is handed to the format of the file that holds the entry. */
#pragma once

#include "model/judge/cell.h"
#include "model/match/entry.h"

typedef enum { EDIT_REMOVE, EDIT_NARROW, EDIT_DEMOTE, EDIT_ADD } EditKind;

/* Indexed by kind; ends with NULL. */
extern const char *const edit_names[];

/* A cell, or one of its results, with every facet that it has apart from run tags. */
typedef struct {
    guint32 number; /* of the test */
    const Test *test;
    const char *config;
    Facets *facets;
} Point;

/* What an entry shrinks to. A format that cannot say `match` and `excepts` may find its own words for the
 * points. */
typedef struct {
    GPtrArray *freed, *kept; /* of Point; a test is freed only if it is in every environment of its config */
    bool spares_unseen;      /* tests that no run has shown must stay covered, so `kept` is not all */
    Selector *match;         /* in place of the entry's; NULL if that stays */
    GPtrArray *excepts;      /* of Selector, besides the entry's */
    /* The environments in which the kept tests stay covered, or NULL for all. It must hold besides the
     * entry's `when`. Only a format that can say it is given one. */
    Condition *when;
    GPtrArray *freed_cells; /* lent: those of kept tests that are freed in their environment */
} Narrowing;

typedef struct {
    Entry *entry;        /* owned */
    guint failure_count; /* how many failures it covers */
} Addition;

typedef struct {
    GPtrArray *failures; /* the message and text of each failure under the entry */
} Demotion;

typedef struct {
    EditKind kind;
    const Entry *entry;
    const char *why;       /* its verdict, or what else calls for the edit */
    char *refusal;         /* why the entry is left as it is */
    const char *real_file; /* interned: the entry's file behind any link; set when the edit is proposed */

    /* Only the part for its kind is filled. */
    Narrowing narrowing;
    Addition addition;
    Demotion demotion;
} Edit;

Edit *edit_new(EditKind kind, const Entry *entry, const char *why);
void edit_free(Edit *edit);
void edit_refuse(Edit *edit, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the error from its refusal. */
bool edit_fail(const Edit *edit, GError **error);

/* By their entries' offsets. A list's format is given its edits in this order. */
void edits_sort(GPtrArray *edits);
/* Among sorted edits, that of the entry written at `offset`, or NULL. */
Edit *edits_find(const GPtrArray *edits, size_t offset);
bool edits_remove(const GPtrArray *edits, size_t offset);

/* An array that frees its points. */
GPtrArray *points_new(void);
void points_add(GPtrArray *points, guint32 test, const Subject *subject);
Subject point_subject(const Point *point);

/* Steps through a point's values for one facet. `value` is NULL after the last. */
typedef struct {
    const char *value;
    ValueCursor cursor;
} PointValues;

PointValues point_values_start(const Point *point, const char *key);
void point_values_advance(PointValues *values);
#define POINT_VALUES_EACH(each, point, key)                                                                  \
    for (PointValues each = point_values_start(point, key); (each).value; point_values_advance(&(each)))

/* The distinct values that the points have for `key` (`name`, `test` and `config` too), sorted and lent. */
GPtrArray *points_values(const GPtrArray *points, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)
