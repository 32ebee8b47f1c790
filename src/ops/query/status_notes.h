/* What a user should know about the runs and facets behind the verdicts. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"

void status_note_set_up(Project *project, const Judgement *judgement);
/* A sentence for each kind of environment that is no longer judged: upgraded, unsupported or retired. */
GPtrArray *status_describe_ended(const Judgement *judgement);
