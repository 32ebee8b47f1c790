/* One row of a view. */
#pragma once

#include "model/judge/verdict.h"

typedef struct {
    char *key;  /* the same after a reload */
    char *text; /* what the filter searches */
    bool is_heading;
    int kind;                     /* the view's own */
    const void *data;             /* the view's own */
    const Assessment *assessment; /* the entry that the row shows or belongs to; may be NULL */
    guint32 test;                 /* with `config`, the cell that the row shows; may be 0 */
    const char *config;
    const Environment *environment; /* if the row is about just one of the config's */
    guint members;                  /* how many items follow a heading */
    guint shown_members;            /* how many of those pass the filter */
    char *folded_text;              /* `text` in lower case, made when a filter needs it */
} Item;
