/* Which entries --where chooses. */
#pragma once

#include "model/judge/verdict.h"
#include "model/match/filter.h"

/* Gives the Entries whose own match names what the filter asks for, or that cover a test that it accepts. */
GPtrArray *choice_keep_where(const Registry *registry, const Judgement *judgement, const GPtrArray *entries,
                             const Filter *filter);
