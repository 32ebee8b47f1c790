/* The strings that a description finds in a list, with their places. Each shape of list has a scanner that
 * fills this in, and loading and editing work from it alone. */
#pragma once

#include "base/error.h"
#include "import/described/holder.h"
#include "model/match/condition.h"
#include "model/match/description.h"

typedef struct ListedString ListedString;

/* What goes in place of `like->literal` to make it stand for `value`; NULL if nothing can. */
typedef char *(*Quoter)(const char *text, const ListedString *like, const char *value);

/* The item that a new one is copied from. Its spans are empty if there is none. */
typedef struct {
    Span item, literal, value_literal;
} SiteModel;

/* The surroundings that some strings share. */
typedef struct {
    const ListPart *part;
    Facets *sources;     /* the values that `from` can name, apart from $value and $file */
    Condition *when;     /* NULL for "always" */
    char *comments;      /* those on its variable; may be NULL */
    bool is_never_met;   /* as under `if False` */
    bool is_partly_read; /* something there may give its strings another meaning */
    Span callee;         /* the name of the call that it is the argument of; else empty */

    /* Where a new string can go. */
    Holder *holder; /* NULL if nowhere */
    Quoter quote;
    SiteModel model;
    bool is_whole_file; /* so a new string is a line at its end */
    Span vacancy;       /* in place of a holder: Python's `set()` or `None`; else empty */
    /* If the holder's items are mappings, the key of their string, or of their list of strings. Else NULL. */
    const char *record_key;
    bool has_list_in_record;
} Site;

struct ListedString {
    const Site *site;
    const char *text;
    const char *value; /* see FROM_VALUE; may be NULL */
    Span literal;
    Span value_literal;
    unsigned line;
    Holder *holder; /* NULL if it cannot be deleted */
    guint index;    /* of its item there */
    Quoter quote;
    bool is_alternative; /* one of several that make up a regex */
    guint match_start;   /* in the format `pattern`, where in `text` its match starts */
};

/* Of a scan's strings, by index. */
typedef struct {
    guint first, end;
} StringRange;

/* Something that may mask tests, and that no string stands for. */
typedef struct {
    unsigned line;
    size_t offset;
    char *message;
    const ListPart *part; /* NULL if it may belong to any */
    bool may_be_claimed;  /* another description of the same file may read it */
} Unread;

typedef struct {
    const char *path;
    const char *text;
    const Description *description;
    GPtrArray *parts; /* lent; those of every description of the file that is being edited */

    GArray *strings; /* of ListedString, in the order of their parts */
    GPtrArray *sites;
    GPtrArray *holders;
    GArray *unread;
    GArray *claimed;     /* of size_t: the offsets that its description accounts for */
    GPtrArray *warnings; /* about the description */
    GStringChunk *texts;
    bool takes_comments;

    /* The parsed file, which lends the strings their texts. */
    void *tree;
    GDestroyNotify free_tree;
} ListScan;

ListScan *list_scan_new(const char *path, const char *text, const Description *description);
void list_scan_free(ListScan *scan);

/* The scan owns what these two give. */
Site *list_scan_add_site(ListScan *scan, const ListPart *part);
Holder *list_scan_add_holder(ListScan *scan, Listing listing);
/* A copy of the site, without its place for new strings. */
Site *list_scan_copy_site(ListScan *scan, const Site *site);
/* It also offers the string to site_take_model(). */
void list_scan_add_string(ListScan *scan, Site *site, ListedString string);
Unread *list_scan_pass_over(ListScan *scan, unsigned line, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* An error in the description that only the list can show. */
bool list_scan_fail(const ListScan *scan, const ListPart *part, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

static inline ListedString *list_scan_string(const ListScan *scan, guint index)
{
    return &g_array_index(scan->strings, ListedString, index);
}

/* The string becomes the site's model, if it is in the site's holder. */
void site_take_model(Site *site, const ListedString *string);
/* Keeps the site's strings from proof and from death. `what` is the part of the list that was not read. */
void site_doubt(Site *site, const char *what);
/* The same for strings that were added already. One doubt is enough for each. */
void list_scan_doubt_strings(ListScan *scan, StringRange strings, const char *what);
/* For those that are written in this part of the text. */
void list_scan_doubt_span(ListScan *scan, Span span, const char *what);

static inline StringRange list_scan_strings_since(const ListScan *scan, guint first)
{
    return (StringRange){first, scan->strings->len};
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListScan, list_scan_free)
