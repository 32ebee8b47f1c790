/* What strings and calls are deleted from in Python, and how they are written. */
#pragma once

#include "import/described/list_scan.h"
#include "import/described/python_uses.h"

typedef struct {
    ListScan *scan;
    const PyTree *tree;
    GHashTable *by_node;
} PyHolders;

typedef struct {
    Holder *holder; /* NULL if the item cannot be deleted */
    guint index;
} HeldItem;

/* For a list, a tuple, a set or a dict. NULL for a tuple without parentheses. */
Holder *python_holder_of_display(const PyHolders *holders, const PyNode *display);
HeldItem python_item_of_call(const PyHolders *holders, const PyUse *call);

char *python_quote_like(const char *text, const ListedString *like, const char *value);
