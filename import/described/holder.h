/* Something in a list's text whose items can be deleted: brackets, a block of statements, or lines. */
#pragma once

#include "base/listing.h"

typedef struct Holder Holder;

struct Holder {
    Listing listing;
    /* Deletes the items that go, where that takes more than holder_cut_items(). May be NULL. */
    void (*cut)(const Holder *holder, Splices *splices);
    bool takes_one_item; /* as an `if` without braces */
    bool needs_an_item;  /* as a C++ array */
    bool is_tuple;       /* so a single item needs a comma */
    const char *joint;   /* between items that are written in place of one; NULL for the usual */

    /* Once all its items go, this item of another holder goes instead. `parent` may be NULL. */
    Holder *parent;
    guint index_in_parent;

    /* Else this text, which may be NULL, is written so that the file stays valid. */
    char *emptied;
    Span emptied_span;

    /* New items. Without commas they are lines, which follow those of `added_like` and have its indent. */
    GPtrArray *added;
    Span added_like;
    const char *remark; /* for a comment over them; may be NULL */

    GPtrArray *reasons; /* of its items, once they are asked for */
};

/* Takes the listing. */
Holder *holder_new(Listing listing);
void holder_free(Holder *holder);

static inline ListingItem *holder_item(const Holder *holder, guint index)
{
    return &g_array_index(holder->listing.items, ListingItem, index);
}

guint holder_count_staying(const Holder *holder);
void holder_cut_items(const Holder *holder, Splices *splices);
/* Deletes the items that go, and writes those that are added. A holder comes after its parent. */
void holders_edit(const GPtrArray *holders, Splices *splices);

/* The comment beside the item or over its group, else that of its parent's item; may be NULL. */
const char *holder_reason(Holder *holder, guint index, const char *text);
/* Adds the comments that are about the item. */
void holder_add_comments(Holder *holder, guint index, const char *text, char **comments);
/* What stands between two items that are written in place of this one. */
char *holder_joint(const Holder *holder, guint index, const char *text);
