/* A loaded registry: its policy, its facet rules, and the entries of every file that it includes. */
#pragma once

#include "model/match/doubt_words.h"
#include "model/match/entry.h"
#include "model/match/facet_rules.h"
#include "model/match/verify_settings.h"

enum { DEFAULT_MIN_PASSES = 3, DEFAULT_MAX_AGE_DAYS = 30 };

/* How much of a failure is pushed. */
typedef enum { SHARE_ALL, SHARE_MESSAGES, SHARE_NONE } FailureSharing;

/* What the team accepts as proof, and shares. */
typedef struct {
    guint min_passes;
    guint max_age_days;
    GHashTable *supported; /* facet -> range */
    GHashTable *labels;    /* the tags that say nothing about a run's environment */
    DoubtWords *doubts;
    FailureSharing push_failures;
} Policy;

/* How much of a foreign list was understood. */
typedef struct {
    const char *file, *format;
    const char *pattern;      /* interned: the path with stars that found it, or NULL */
    const char *config;       /* interned; as in the include */
    int expect;               /* as in the include */
    const char *preset;       /* one that its entries need, or NULL */
    bool is_source;           /* the file is the source of tests, and not a list */
    Description *description; /* a reference, or NULL */
    guint exact, unknown, not_understood, exemptions;
    guint idle; /* what is written like an entry, and masks nothing */
} Account;

typedef enum { WARNING_UNKNOWN_CONDITION, WARNING_NOT_UNDERSTOOD, WARNING_OTHER } WarningKind;

/* Something that a load could not take exactly. */
typedef struct {
    WarningKind kind;
    const char *file; /* interned */
    unsigned line;
    char *message;
} Warning;

typedef struct {
    GPtrArray *configs; /* interned; empty if the registry names none */
    Policy policy;
    char *remote; /* as written, or NULL */
    FacetRules *rules;
    VerifySettings verify;
    GPtrArray *entries;
    GHashTable *by_id;
    /* Names that a foreign list takes out of its entries, such as those of a set of passing tests. They mask
     * nothing, but each is an Entry that matches its test, as it can be dead or repeated. */
    GPtrArray *exemptions;
    GArray *accounts;
    GPtrArray *files;      /* interned: the main file, and then all that it includes */
    unsigned include_line; /* of the main file's includes, or else its first */
    const char *add_into;  /* one of `files`, or NULL */
    GPtrArray *presets;    /* interned */
    GArray *warnings;
    GData *importer_state; /* what a format keeps from one file to the next, while the registry loads */
} Registry;

Registry *registry_new(void);
void registry_free(Registry *registry);
/* Takes the entry. Fails if its id is in use. */
bool registry_add(Registry *registry, Entry *entry, GError **error);
void registry_add_exemption(Registry *registry, Entry *exemption);
/* Derives the missing ids, once every entry is there. */
void registry_assign_ids(Registry *registry);
/* Takes `message`. */
void registry_add_warning(Registry *registry, WarningKind kind, const char *file, unsigned line,
                          char *message);
/* Adds a WARNING_OTHER. */
void registry_warn(Registry *registry, const char *file, unsigned line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
/* "list.py: 170 entries: 162 exact, 8 kept with an unknown condition, 0 not understood" */
char *account_describe(const Account *account);
/* Such a line for each include. The files that one pattern has found are summed up. */
GPtrArray *registry_describe_includes(const Registry *registry);
/* The files and folders that hold its entries, each once. They are lent. */
GPtrArray *registry_list_paths(const Registry *registry);

/* The facets that its entries name, and `strict`. */
GHashTable *registry_named_keys(const Registry *registry);

/* By id or by "file:line"; NULL if there is none. */
const Entry *registry_find(const Registry *registry, const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Registry, registry_free)
