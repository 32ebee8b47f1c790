/* The harness behind `runner: reference`: runs the registry's ONNX cases on its subject. */
#pragma once

#include "ops/ingest/run_options.h"
#include "ops/project.h"
#include "results/result.h"

typedef struct {
    const RunOptions *run;                                  /* its tags, and whether it is lifted */
    const char *tests;                                      /* a file with one a line; NULL for every case */
    double timeout;                                         /* 0 for the registry's */
    void (*begin)(const Run *header, const char *packages); /* a digest of them, or NULL */
    void (*start)(const Test *test);
    void (*result)(const Result *result);
} ReferenceOptions;

/* A test for each case. */
GPtrArray *reference_list(const Project *project, GError **error);

/* Stops early on a signal; see children_stop_signal(). */
bool reference_run(Project *project, const ReferenceOptions *options, GError **error);
