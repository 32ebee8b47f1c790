/* The words for what a cell shows, and for why an entry has its verdict. */
#pragma once

#include "model/judge/holdup.h"

/* What a cell shows, or lacks: "passed 2 of 3 runs in a row", "never ran". */
char *phrase_cell(const Cell *cell);
/* The test's name, and its config or environment if there are several. `environment` may be NULL. */
char *phrase_test_in(const Judgement *judgement, guint32 test, const char *config,
                     const Environment *environment);
char *phrase_cell_name(const Judgement *judgement, const Cell *cell);
/* The verdict as an argument: "passes on 2 of 4 cells, 3 runs in a row; test_x_cuda never ran". */
char *phrase_argument(const Judgement *judgement, const Assessment *assessment);
/* "2 tests fail, 1 test lacks proof" */
char *phrase_holdup(const Holdup *holdup);
/* "holds back 6 entries: tests fail there" */
char *phrase_held_entries(const HeldEntries *entries);
