/* Lifting by patch: the tests run with the entries of foreign lists deleted. */
#pragma once

#include "ops/verify/test_bed.h"

typedef enum {
    LIFT_MASKS,      /* skips and expected failures */
    LIFT_TOLERANCES, /* `relax` entries, with the masks in force, so that a failure is only theirs */
} LiftKind;

typedef struct {
    LiftKind kind;
    RunPatch *patch;
    GHashTable *deleted;     /* a set of Entries */
    GHashTable *noted_files; /* those that the user was told are not read */
} Lift;

/* The Entries that this kind of lift is for. */
GPtrArray *lift_find_entries(const TestBed *bed, LiftKind kind);
/* `entries` may be NULL for all of those. */
Lift *lift_new(TestBed *bed, LiftKind kind, const GPtrArray *entries, GError **error);
void lift_free(Lift *lift);
/* Whether the entry is one that this kind of lift is for, and the runner has no switch that reaches it. */
bool lift_is_for(const TestBed *bed, LiftKind kind, const Entry *entry);
/* Whether the tests were seen to read the entry's list without it. */
bool lift_has_taken(const Lift *lift, const Entry *entry);
/* Runs each target once. What a lift that did not take would make misleading is left out of `run`. */
bool lift_run(TestBed *bed, Lift *lift, const GPtrArray *targets, Run *run, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lift, lift_free)
