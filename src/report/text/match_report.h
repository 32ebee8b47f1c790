/* The answers of `match`, one line each. */
#pragma once

#include "ops/query/match.h"

void match_print_json(const Answer *answer);
void match_print_text(const Answer *answer);
