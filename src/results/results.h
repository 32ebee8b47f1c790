/* Reads result files: plain, compressed or archived, in folders or on standard input ("-"). */
#pragma once

#include "results/result.h"

/* `passed_over` gets the names of the files in folders and archives that are plainly not results. */
bool results_read(const char *const *paths, const ResultSink *sink, GPtrArray *passed_over, GError **error);
/* How many of the file's passes prove nothing, why, and what would. NULL if there are none. */
char *results_describe_unproven(const FileSummary *file);
/* Reads test lists: one test a line, with # comments. */
bool results_read_lists(const char *const *paths, const ResultSink *sink, GError **error);
