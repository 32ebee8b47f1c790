/* A run of the reference harness as unskip's JSON Lines, each written at once so that a crash loses none. */
#pragma once

#include "model/history/run.h"
#include "results/result.h"

/* `packages` may be NULL. */
void reference_print_begin(const Run *header, const char *packages);
void reference_print_start(const Test *test);
void reference_print_result(const Result *result);
void reference_print_end(void);
