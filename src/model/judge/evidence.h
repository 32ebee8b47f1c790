/* Weighs the results of a test against one entry: the evidence rules of docs/verdicts.md. */
#pragma once

#include "model/judge/observation.h"

typedef struct Scales Scales;

Scales *scales_new(const History *history, const Policy *policy);
void scales_free(Scales *scales);

/* For each test and entry: start, weigh each environment, and finish. */
void scales_start(Scales *scales, const TestRecord *record, const Entry *entry);
Coverage scales_weigh(Scales *scales, const Environment *environment, Cell *cell);
/* Lowers the streak that these cells need by the passes in the others. */
void scales_finish(const Scales *scales, Cell *cells, guint count);

/* The passes that an entry needs of a test. */
guint evidence_needed_passes(const Policy *policy, const Entry *entry);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scales, scales_free)
