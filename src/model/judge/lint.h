/* Mistakes in a registry. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"

typedef enum {
    LINT_DUPLICATE,
    LINT_SHADOWED,
    LINT_REGEX_AS_GLOB,
    LINT_EXPIRED,
    LINT_UNKNOWN_FACET,
    LINT_DEAD_NAME
} LintKind;

/* Indexed by kind; ends with NULL. */
extern const char *const lint_names[];

typedef struct {
    LintKind kind;
    const Entry *entry;
    char *message;
} Flaw;

/* Both hold Flaws, by file and line. */
typedef struct {
    GArray *flaws;
    GArray *unchecked; /* unknown facets that are no findings, as their entries' tests have not run */
} Lint;

/* The last two kinds need runs. `today` is YYYY-MM-DD. */
Lint lint_registry(const Registry *registry, const History *history, const char *today);
void lint_clear(Lint *lint);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lint, lint_clear)
