/* What changed between two stored runs. */
#pragma once

#include "model/history/cause.h"
#include "ops/project.h"

typedef enum {
    CHANGE_REGRESSED, /* passing, now failing */
    CHANGE_FIXED,     /* failing, now passing */
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_SKIPPED,   /* ran, now skipped */
    CHANGE_UNSKIPPED, /* skipped, now runs */
    CHANGE_COUNT
} Change;

extern const char *const change_names[CHANGE_COUNT];

typedef struct {
    const Run *before, *after;
    GPtrArray *tests[CHANGE_COUNT]; /* their ids, sorted */
    Causes *causes[CHANGE_COUNT];   /* for the regressed and the fixed; NULL for the others */
} Diff;

/* In the loaded history, by name, by number, or by "#number". */
const Run *diff_find_run(Project *project, const char *name, GError **error);
Diff *diff_runs(Project *project, const Run *before, const Run *after, GError **error);
void diff_free(Diff *diff);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)
