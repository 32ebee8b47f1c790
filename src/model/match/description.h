/* What a registry says about a team's own list: where its entries are written, and what they mean. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    MATCHES_EXACT,
    MATCHES_PREFIX,
    MATCHES_SUFFIX,
    MATCHES_SUBSTRING,
    MATCHES_GLOB,
    MATCHES_STARS, /* a glob in which `?` is text */
    MATCHES_REGEX, /* anywhere in the name */
    MATCHES_REGEX_PREFIX,
    MATCHES_REGEX_WHOLE,
} Matching;

typedef enum {
    AGAINST_ANY,
    AGAINST_NODE_ID,
    AGAINST_NAME,
    AGAINST_METHOD,
    AGAINST_MODULE,
    AGAINST_DOTTED,
    AGAINST_PARAMETER,
    AGAINST_KEYWORD,
} Against;

/* The first three have the values of their Expect. */
typedef enum {
    STATUS_XFAIL,
    STATUS_SKIP,
    STATUS_FLAKY,
    STATUS_NONE,  /* it masks nothing */
    STATUS_ALLOW, /* every test that no such string names is skipped */
} ListStatus;

/* How a masked test shows in results, where that is not what its status says. */
typedef enum { SHOWN_ABSENT, SHOWN_AS_SKIP, SHOWN_AS_XFAIL, SHOWN_AS_USUAL } Shown;

/* Each is indexed by its enum, and ends with NULL. */
extern const char *const matching_names[];
extern const char *const against_names[];
extern const char *const list_status_names[];
extern const char *const shown_names[];

/* What a field can come from, besides a key of the mappings around a string. */
#define FROM_KEY "$key"
#define FROM_VALUE "$value"
#define FROM_VARIABLE "$variable"
#define FROM_FILE "$file"

/* One line of `from`. */
typedef struct {
    const char *field;  /* interned */
    const char *source; /* interned */
    GRegex *regex;      /* its first group picks a part of the source; may be NULL */
} FieldSource;

typedef struct {
    const char *word; /* interned */
    ListStatus status;
} StatusWord;

/* The strings of one variable, call or path, or else all of the list. */
typedef struct {
    const char *place;  /* interned: from `within` or `items`; NULL for the other formats */
    unsigned line;      /* in the description's file */
    ListStatus status;  /* of a string that gives none */
    const char *config; /* interned; likewise, and may be NULL */
    Matching matches;
    Against against;
    GRegex *pattern;        /* may be NULL, except in the format `pattern` */
    GPtrArray *group_names; /* of the pattern; interned */
    const char *write;      /* interned: the text of a new entry, with {fields}; may be NULL */
    GArray *sources;        /* of FieldSource */
} ListPart;

typedef struct {
    const char *file; /* interned: where it is written */
    unsigned line;
    const char *preset; /* interned, or NULL */
    char *fingerprint;  /* the same for descriptions that say the same */

    GPtrArray *parts;
    GArray *statuses;       /* of StatusWord */
    GHashTable *conditions; /* a test in the list's source, without its blanks -> a `when`, true or false */
    GHashTable *wrapped;    /* the start of a string -> what its harness makes of it, with {test} */
    const char *comment;    /* interned: what starts one in the format `pattern`; NULL if nothing does */
    GRegex *ignore;         /* lines or keys that are no entries; may be NULL */
    const char *emptied;    /* interned: what stands for a Python container without items; may be NULL */
    const char
        *tests_made_by; /* interned: a call, with stars, without which there are no tests; may be NULL */
    Shown shown;
    bool longest_wins;
    bool only_some_runs; /* its harness applies it only for some backend or mode */
    bool is_guessed;     /* and nobody has checked it yet */
    bool has_lookahead;  /* its harness's regexes do */
} Description;

Description *description_new(void);
/* Entries keep their description, and may outlive their registry. */
Description *description_ref(const Description *description);
/* A copy, in all of whose parts the strings match in this way. */
Description *description_with_matching(const Description *description, Matching matches, Against against);
void description_unref(Description *description);

ListPart *list_part_new(void);
ListPart *list_part_copy(const ListPart *part);
void list_part_free(ListPart *part);
/* Takes the regex. It replaces an earlier source of that field. */
void list_part_set_source(ListPart *part, FieldSource source);
/* Where the field comes from, or NULL. */
const FieldSource *list_part_source(const ListPart *part, const char *field);
/* Whether some field comes from `source`. */
bool list_part_takes(const ListPart *part, const char *source);
bool list_part_has_group(const ListPart *part, const char *name);

static inline bool matching_is_glob(Matching matching)
{
    return matching == MATCHES_GLOB || matching == MATCHES_STARS;
}

static inline bool matching_is_regex(Matching matching)
{
    return matching >= MATCHES_REGEX;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Description, description_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ListPart, list_part_free)
