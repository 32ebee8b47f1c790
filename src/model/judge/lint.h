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

/* Gives Flaws by file and line. The last two kinds need runs. `today` is YYYY-MM-DD. */
GArray *lint_registry(const Registry *registry, const History *history, const char *today);
