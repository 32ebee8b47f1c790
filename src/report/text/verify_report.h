/* The rounds of `verify`, and the verdicts that it reached. */
#pragma once

#include "ops/verify/verify.h"

void verify_print_round(guint round, const Run *run);
/* The ids of the tests that would run, one a line. */
void verify_print_tests(const GPtrArray *tests);
void verify_print_text(Project *project, const VerifyOptions *options, const Verified *verified);
void verify_print_json(Project *project, const VerifyOptions *options, const Verified *verified);
