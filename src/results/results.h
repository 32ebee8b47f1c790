/* Reads result files: plain, compressed or archived, in folders or on standard input ("-"). */
#pragma once

#include "results/result.h"

/* `passed_over` gets the names of the files in folders and archives that are plainly not results. */
bool results_read(const char *const *paths, const ResultSink *sink, GPtrArray *passed_over, GError **error);
/* Reads test lists: one test a line, with # comments. */
bool results_read_lists(const char *const *paths, const ResultSink *sink, GError **error);
