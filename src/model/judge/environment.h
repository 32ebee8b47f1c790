/* An environment is a config with its run tags: one leg of a CI matrix. */
#pragma once

#include "model/history/run.h"

typedef enum {
    ENVIRONMENT_LIVE,
    ENVIRONMENT_DORMANT,     /* silent, but on a supported version, so its failures still stand */
    ENVIRONMENT_UPGRADED,    /* its runs belong to the one that replaced it */
    ENVIRONMENT_UNSUPPORTED, /* `policy.supported` excludes one of its versions */
    ENVIRONMENT_RETIRED,     /* silent for `policy.max_age` days while others ran */
    ENVIRONMENT_ELSEWHERE,   /* it ran only on other branches */
    ENVIRONMENT_UNDERTAGGED, /* others have the same tags and more, and its runs belong to those */
} EnvironmentState;

/* Indexed by state; ends with NULL. */
extern const char *const environment_state_names[];

typedef struct Environment Environment;

struct Environment {
    guint index;
    const char *config; /* interned */
    Facets *tags;       /* sorted, without labels and counters */
    char *name;         /* "cuda os=linux"; the default config is left out unless there are no tags */
    EnvironmentState state;

    GPtrArray *runs;             /* those with just these tags, foreign ones apart */
    guint first_turn, last_turn; /* of those runs */
    gint64 heard_at;             /* its newest run, on any branch */

    Environment *successor; /* if it was upgraded */
    Environment *current;   /* the end of its line of upgrades, which may be itself */
    guint generation;       /* how many upgrades lie between it and `current` */

    /* These take in the runs of earlier generations, and those that lack a tag. */
    gint64 newest_at;
    /* Only `verify` ran in it, or it is dormant, and its config has a regular one. Proof is not asked for
     * there. */
    bool is_minor;
};

/* Takes the tags. */
Environment *environment_new(const char *config, Facets *tags);
void environment_free(Environment *environment);
void environment_add_run(Environment *environment, const Run *run);

/* Whether tests have cells in it. */
static inline bool environment_is_judged(const Environment *environment)
{
    return environment->state == ENVIRONMENT_LIVE || environment->state == ENVIRONMENT_DORMANT;
}

/* Whether `other` has the same config and every one of its tags, and a tag that it lacks. */
bool environment_fits(const Environment *environment, const Environment *other);
/* Whether the two have the same config and keys, and differ only in versions. */
bool environment_is_sibling(const Environment *environment, const Environment *other);
