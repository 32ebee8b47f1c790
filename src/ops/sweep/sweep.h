/* From a checkout to a patch that has been tried: lists the tests, proves, narrows and confirms. */
#pragma once

#include "ops/query/choice.h"
#include "ops/sweep/confirm.h"
#include "ops/sweep/sweep_scope.h"

typedef struct {
    EntryChoice choice;
    TestBedOptions bed;
    ScopeClaims claims;
    double budget;          /* seconds; 0 for none */
    RoundShower show_round; /* may be NULL */
} SweepOptions;

/* What came of an entry. */
typedef enum {
    SWEPT_GOES,
    SWEPT_SHRINKS,
    SWEPT_LEFT_OUT, /* it is proven, but its edit did not hold */
    SWEPT_UNTRIED,  /* it is proven, but the sweep ended before it was tried */
    SWEPT_FAILS,
    SWEPT_LACKS_PROOF,
    SWEPT_DOUBTED, /* its tests pass, but that does not answer its reason */
    SWEPT_BY_DESIGN,
    SWEPT_COSTLY,
    SWEPT_ELSEWHERE, /* it masks nothing on this machine */
    SWEPT_UNSELECTED,
    SWEPT_UNMATCHED,
    SWEPT_COUNT
} SweptAs;

typedef struct {
    Judgement *judgement;
    GPtrArray *chosen;              /* the Entries that fit the choice */
    GPtrArray *groups[SWEPT_COUNT]; /* the same, by what came of them */
    Proposal *proposal;
    Confirmation confirmation;
    guint rounds;
    guint lifted_tests;
    bool has_listed;
    bool selects_all;
    bool spared_failures; /* some tests did not run, as they had failed on this code before */
    bool ran_out_of_time;
    const char *config;
    Facets *tags;
} Swept;

void swept_clear(Swept *swept);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Swept, swept_clear)

/* It writes nothing but the history. After a signal it succeeds, with an empty patch. */
bool sweep_run(Project *project, const SweepOptions *options, Swept *swept, GError **error);
