/* A change to one entry, as it is handed to the format of the file that holds the entry. */
#pragma once

#include "model/entry.h"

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

typedef struct {
    EditKind kind;
    const Entry *entry;
    const char *why; /* its verdict, or what else calls for the edit */

    /* For EDIT_NARROW. A format that cannot say `match` and `excepts` may find its own words for the points.
     */
    GPtrArray *freed, *kept; /* of Point */
    bool spares_unseen;      /* tests that no run has shown must stay covered, so `kept` is not all */
    Selector *match;         /* in place of the entry's */
    GPtrArray *excepts;      /* of Selector, besides the entry's */

    guint tests;         /* for EDIT_ADD: how many failures it covers */
    GPtrArray *failures; /* for EDIT_DEMOTE: the message and text of each failure under the entry */

    Entry *added;  /* owned; `entry` is the same */
    char *refusal; /* why the entry is left as it is */
} Edit;

Edit *edit_new(EditKind kind, const Entry *entry, const char *why);
void edit_free(Edit *edit);
void edit_refuse(Edit *edit, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the error from its refusal. */
bool edit_fail(const Edit *edit, GError **error);

/* The edit of the entry written at `offset`, or NULL. */
Edit *edits_find(const GPtrArray *edits, size_t offset);
bool edits_remove(const GPtrArray *edits, size_t offset);

/* An array that frees its points. */
GPtrArray *points_new(void);
void points_add(GPtrArray *points, guint32 test, const Subject *subject);
Subject point_subject(const Point *point);
/* The distinct values that the points have for `key` (`name`, `test` and `config` too), sorted and lent. */
GPtrArray *points_values(const GPtrArray *points, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)
