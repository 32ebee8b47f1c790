/* What a sweep's command runs, and what it leaves out. */
#pragma once

#include "ops/verify/prover.h"
#include "rerun/runner_listing.h"

typedef struct {
    bool is_teams_command; /* it is the registry's, so the tests that it knows are the suite */
    bool is_complete;      /* the user says that it lists every test */
} ScopeClaims;

typedef struct {
    RunnerListing *listing;   /* NULL if the runner cannot list */
    GHashTable *selected_ids; /* then NULL, for all */
    bool selects_all;
    bool knows_all;  /* the history has the tests that the command leaves out */
    bool is_unknown; /* the sweep had to stop before the tests were listed */
    bool is_claimed; /* to list the whole suite */
    bool is_trusted; /* by that, or a complete run of this code */
} SweepScope;

/* Lists the tests, and stores the lists. */
bool sweep_scope_find(Prover *prover, ScopeClaims claims, SweepScope *scope, GError **error);
void sweep_scope_clear(SweepScope *scope);

/* Whether the cell is on this machine, and the command runs its test. */
bool sweep_scope_has_cell(const SweepScope *scope, const TestBed *bed, const Cell *cell);
bool sweep_scope_has_entry(const SweepScope *scope, const TestBed *bed, const Assessment *assessment);
/* Why the entry may cover tests that nobody has listed, or NULL. */
char *sweep_scope_doubt(const SweepScope *scope, const TestBed *bed, const Entry *entry);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SweepScope, sweep_scope_clear)
