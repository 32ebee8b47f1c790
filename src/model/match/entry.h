/* One expectation, from a registry or a list that it includes. */
#pragma once

#include "model/match/condition.h"
#include "model/match/description.h"
#include "model/match/selector.h"
#include "model/match/source_mark.h"

typedef enum { EXPECT_XFAIL, EXPECT_SKIP, EXPECT_FLAKY, EXPECT_RELAX } Expect;

/* Indexed by Expect; ends with NULL. */
extern const char *const expect_names[];

/* The weaker comparison of a `relax` entry. A negative tolerance is not set. */
typedef struct {
    bool ignore_dtype, ignore_shape;
    double rtol, atol, mismatch_fraction;
} Relaxation;

#define RELAXATION_NONE ((Relaxation){.rtol = -1, .atol = -1, .mismatch_fraction = -1})

/* Where an entry is written. */
typedef struct {
    const char *file;   /* interned */
    const char *folder; /* interned: the list, if that is a folder with a file for each entry; else NULL */
    unsigned line;
    unsigned telling_line; /* one that no neighbour shares, for blame */
    const char *format;    /* of a foreign list; NULL for YAML */
    size_t offset; /* how its format finds it again: in a foreign list the first byte, in YAML its index */
    const char *group; /* interned, or NULL: entries of different groups of a list are not duplicates */
    /* Interned, or NULL. It speeds up the search for an entry whose `suite` is a regex: if either of a
     * suite's last two dotted parts starts with `test_`, the entry matches only if one of them is this. */
    const char *module;
    Description *description; /* of its list, or NULL; a reference */
} EntrySource;

/* What an entry tells people. None of it changes what the entry covers. */
typedef struct {
    char *reason, *issue, *owner;
    char *comments; /* those on it and just above it, without their `#` or `//`; may be NULL */
} EntryNotes;

/* Why a pass may not answer an entry's reason. A later kind outranks an earlier one. */
typedef enum { DOUBT_NONE, DOUBT_PLATFORM, DOUBT_FLAKY, DOUBT_EMPTY, DOUBT_COST } DoubtKind;

/* Indexed by kind; NULL for DOUBT_NONE. */
extern const char *const doubt_names[];

typedef struct {
    DoubtKind kind;
    guint place; /* for DOUBT_PLATFORM: which platform, as its DoubtWords count them; else 0 */
    char *words; /* as the entry has them; NULL for DOUBT_EMPTY */
} DoubtSign;

typedef struct {
    /* A loader sets these. */
    bool has_empty_body; /* the test does nothing */
    bool is_lenient;     /* it says `strict=False` in a strict project */

    /* These follow from those, and from its reason and comments. */
    DoubtKind kind;
    char *sign;       /* the words that raise it, or NULL */
    GPtrArray *signs; /* every DoubtSign, and that one first; NULL if there is none */
} EntryDoubt;

typedef struct {
    char *added, *expires; /* YYYY-MM-DD, or NULL */
    gint64 added_at;       /* the start of that day, or 0 */
} EntryDates;

typedef struct {
    char *id;
    Expect expect;
    Selector *match;
    GPtrArray *excepts; /* of Selector */
    char *near_names;   /* a regex for tests that its list may mean, though `match` lacks them; or NULL */
    char *when_text;
    Condition *when;
    GPtrArray *fails_with; /* of Pattern; any will do, and none accepts every failure */
    Relaxation relax;
    bool by_design;
    bool is_kept;        /* by a comment `unskip: keep`: it is by design, and not even dead or obsolete */
    bool in_part;        /* a skip of only a part of the test, which still reports a pass */
    bool names_one_test; /* although its `match` needs a pattern for that */
    bool is_exemption;   /* see Registry.exemptions */
    bool is_allow_list;  /* it skips all that the strings of an allow-list do not name */
    bool is_mark;        /* it stands in the source of tests, and not in a list */
    /* Its file defines its tests. If no run has them, that file is not built or run there. */
    bool is_beside_tests;
    bool is_lifted_by_runner; /* so it needs no patch for that */

    const char *why_never_dead; /* static, or NULL: its list was not read well enough for that */

    SourceMark *mark; /* for pytest's and unittest's; else NULL */
    EntryDoubt doubt;
    EntrySource source;
    EntryNotes notes;
    EntryDates dates;

    /* Set when the registry takes the entry. */
    guint index;
    GPtrArray *keys;                  /* every facet that it names */
    struct ExceptIndex *except_index; /* NULL unless it has many `excepts` */
    bool names_sample_key;
} Entry;

Entry *entry_new(Expect expect, const char *file, unsigned line);
void entry_free(Entry *entry);
bool entry_set_when(Entry *entry, const char *text, GError **error);
/* Fills `keys` and `names_sample_key`. */
void entry_collect_keys(Entry *entry);
/* Tells its patterns where it is written, for the error if a regex gives up. */
void entry_place_patterns(Entry *entry);
/* An id made from what the entry matches, so that it is stable when other lines move. */
char *entry_derive_id(const Entry *entry);
/* For people: the match, the exceptions and the condition on one line. */
char *entry_describe(const Entry *entry);

/* A canonical text of `expect`, `in_part`, `match`, `except` and `when`. Order, spacing and quoting do not
 * show in it, and entries that can cover different things never share it. Histories store digests of it, so
 * it must not change from one release to the next. */
char *entry_coverage_key(const Entry *entry);
/* The same with `fails_with` and `relax`: all that decides what it does to a run. */
char *entry_effect_key(const Entry *entry);
/* Those parts as they are displayed. Different entries can share it, as a regex looks like plain text. */
char *entry_describe_effect(const Entry *entry);

/* The file or the folder that is edited to change the entry. */
static inline const char *entry_list_path(const Entry *entry)
{
    return entry->source.folder ? entry->source.folder : entry->source.file;
}

/* `today` is YYYY-MM-DD. */
static inline bool entry_has_expired(const Entry *entry, const char *today)
{
    return entry->dates.expires && strcmp(today, entry->dates.expires) > 0;
}

/* `match` and `except`. */
Truth entry_selects(const Entry *entry, const Subject *subject);
/* `match`, `except` and `when`. */
Truth entry_applies(const Entry *entry, const Subject *subject);
/* A facet whose absence may be why the entry is unknown for this subject, or NULL. */
const char *entry_missing_key(const Entry *entry, const Subject *subject);
bool entry_may_apply_in(const Entry *entry, const char *config);
bool entry_accepts_failure(const Entry *entry, const char *message, const char *text);

static inline bool entry_is_shown(const Entry *entry, Shown shown)
{
    return entry->source.description && entry->source.description->shown == shown;
}

/* Whether its harness applies it only for some backend or mode, which a run's tags need not show. */
static inline bool entry_holds_in_some_runs(const Entry *entry)
{
    return entry->source.description && entry->source.description->only_some_runs;
}

/* Whether nobody has checked the description that it was read by. */
static inline bool entry_is_guessed(const Entry *entry)
{
    return entry->source.description && entry->source.description->is_guessed;
}

/* Whether a doubt holds it back. Any other entry only shows its doubt. */
static inline bool entry_heeds_doubts(const Entry *entry)
{
    return entry->is_mark || entry->source.description;
}

static inline bool entry_excuses_failures(const Entry *entry)
{
    return entry->expect != EXPECT_RELAX;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Entry, entry_free)
