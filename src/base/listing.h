/* A list as it is written in JSON, Python, YAML or plain lines: takes items out with the comments that belong
 * to them alone, and puts items in. */
#pragma once

#include "base/splice.h"

typedef struct {
    Span span;
    bool goes;
} ListingItem;

typedef struct {
    const char *comment; /* what starts one: "#" or "//" */
    bool has_commas;
    bool keeps_last_comma;  /* as a Python tuple of one must */
    const GRegex *headings; /* comments that are about the whole list, and so stay; may be NULL */
    size_t close;           /* the offset of its closing bracket, if it has commas */
    GArray *items;          /* every one, in order */
} Listing;

Listing listing_of_lines(const char *comment);
Listing listing_with_commas(const char *comment, size_t close);
void listing_clear(Listing *listing);
void listing_add(Listing *listing, Span span, bool goes);

/* Deletes the items that go, and writes `added` (NULL, or ending with NULL; only for a list with commas)
 * after the last one. One that starts with a line break brings its own indent. A list that had no comma after
 * its last item still has none. */
void listing_edit(const Listing *listing, const char *const *added, Splices *splices);

/* Writes `added`, which has an item or more and ends with NULL, after the last item: one on a line, under a
 * comment that holds `remark`. A list without commas is the whole text. */
void listing_append_group(const Listing *listing, const char *remark, const char *const *added,
                          Splices *splices);

/* For each item the comment beside it, else the one over its unbroken group of lines, else NULL. */
GPtrArray *listing_reasons(const Listing *listing, const char *text);
/* The words of the comment lines directly over the item, or NULL. */
char *listing_comment_above(const Listing *listing, const char *text, guint index);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)
