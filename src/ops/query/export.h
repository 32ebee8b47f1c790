/* Every stored result with all its facets, one at a time. */
#pragma once

#include "model/match/filter.h"
#include "ops/project.h"

typedef struct {
    const Run *run;
    const Row *row;
    const Subject *subject;
    const Failure *failure;
    int sample; /* its index, or -1 for a test's own result */
} ExportedResult;

typedef struct {
    const Filter *filter;
    const Run *run; /* NULL for every run */
    bool samples;
    void (*write)(const ExportedResult *result);
} ExportQuery;

bool export_results(Project *project, const ExportQuery *query, GError **error);
