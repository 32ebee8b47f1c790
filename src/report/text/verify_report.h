/* What `verify` is doing, and the verdicts that it reached. */
#pragma once

#include "ops/verify/verify.h"

void verify_print_progress(void *data, guint round, guint done, guint total);
/* A line on standard error whenever the numbers change, and its reader. */
void verify_log_progress(void *data, guint round, guint done, guint total);
bool verify_parse_progress(const char *line, guint *round, guint *done, guint *total);
char *verify_progress_bar(guint done, guint total, guint width);
void verify_print_round(void *data, guint round, const Run *run);
/* The ids of the tests that would run, one a line. */
void verify_print_tests(const GPtrArray *tests);
void verify_print_text(Project *project, const VerifyOptions *options, const Verified *verified);
void verify_print_json(Project *project, const VerifyOptions *options, const Verified *verified);
