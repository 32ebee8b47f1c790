/* The gate: what in one run differs from the registry's expectations. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"

typedef enum {
    FINDING_BROKEN_RUN,
    FINDING_UNEXPECTED_FAILURE,
    FINDING_CHANGED_FAILURE,
    FINDING_UNEXPECTED_PASS,
    FINDING_EXPIRED,
    FINDING_COUNT
} FindingKind;

/* Indexed by kind; ends with NULL. */
extern const char *const finding_names[];

typedef struct {
    FindingKind kind;
    const Entry *entry; /* may be NULL */
    const Row *result;  /* NULL for a finding about the run or an entry */
    const Row *row;     /* the result, or the sample that the finding is about */
    char *note;         /* may be NULL */
} Finding;

/* Judges a run test by test, so that a screen can answer keys in between. */
typedef struct Gate Gate;

Gate *gate_new(const Registry *registry, const History *history, const Run *run,
               const FailureSource *failures);
void gate_free(Gate *gate);
bool gate_is_done(const Gate *gate);
bool gate_judge_next_test(Gate *gate, GError **error);
/* Call it once, when it is done. Gives a GArray of Finding, by kind. `today` is YYYY-MM-DD. */
GArray *gate_take_findings(Gate *gate, const char *today);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)
