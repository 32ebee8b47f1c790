/* The environments of a history, and which of them each run belongs to. */
#pragma once

#include "model/history/history.h"
#include "model/judge/environment.h"
#include "model/match/registry.h"

typedef struct Environments Environments;

Environments *environments_new(const Registry *registry, const History *history);
void environments_free(Environments *environments);

/* In every state, by index. */
const GPtrArray *environments_all(const Environments *environments);
/* The configs that must agree. */
GPtrArray *environments_configs(const Environments *environments);
/* Those of a config that are judged. A config that has none gets one with no tags and no runs. */
const GPtrArray *environments_in(Environments *environments, const char *config);
/* A tag that never repeats, and so is likely a label; or NULL. */
const char *environments_unrepeated_tag(const Environments *environments);

typedef enum {
    FIT_EXACT,
    FIT_ONLY,      /* the run lacks a tag, and no other environment fits it */
    FIT_AMBIGUOUS, /* it lacks a tag, and several fit: its failures count in all, and its passes in none */
} Fit;

/* The judged environments that a run belongs to. */
typedef struct {
    const Environment *own; /* the one with just its tags, in any state */
    Fit fit;
    GPtrArray *legs; /* for each of them, the generation that the run was part of */
} Membership;

const Membership *environments_membership(const Environments *environments, const Run *run);
/* The one environment in which the run's passes count, or NULL. */
const Environment *environments_home_of(const Environments *environments, const Run *run);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Environments, environments_free)
