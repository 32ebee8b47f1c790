/* The `items` of a description: the way from the top of a YAML or JSON document to its entries. */
#pragma once

#include <glib.h>

typedef enum {
    STEP_KEY,        /* tests, or "a.b" */
    STEP_EACH_ITEM,  /* [] */
    STEP_EACH_VALUE, /* * */
    STEP_EACH_KEY,   /* {}, which comes last */
} PathStepKind;

typedef struct {
    PathStepKind kind;
    const char *key; /* interned */
} PathStep;

/* Of PathStep. NULL, with an error that has no place yet, if the text is no such path. */
GArray *item_path_parse(const char *text, GError **error);
