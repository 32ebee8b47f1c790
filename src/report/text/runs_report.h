/* The list of runs. */
#pragma once

#include "model/history/history.h"

void runs_print_text(const History *history, bool all);
void runs_print_json(const History *history);
