/* What `verify` is doing, and the verdicts that it reached. */
#pragma once

#include "ops/verify.h"

void verify_print_progress(void *data, guint round, guint done, guint total);
void verify_print_round(void *data, guint round, const Run *run);
void verify_print_text(Project *project, const VerifyOptions *options, const Verified *verified);
void verify_print_json(Project *project, const VerifyOptions *options, const Verified *verified);
