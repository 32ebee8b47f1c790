/* The JSON forms that several reports share. Their keys are a contract: schema/output.schema.json. */
#pragma once

#include "model/history/cause.h"
#include "model/judge/verdict.h"
#include "ops/project.h"
#include "results/result.h"

/* One line on standard output, with nothing that a terminal or a CI runner would act on. */
void json_print(Json *value);
/* Adds id, expect, reason, file and line. */
void json_describe_entry(Json *object, const Entry *entry);
Json *json_from_assessment(const Project *project, const Judgement *judgement, const Assessment *assessment);
/* Every environment that has had a run, with its state. */
Json *json_from_environments(const Judgement *judgement);
Json *json_from_run(const Run *run);
/* A line of unskip's JSON Lines, for the test or one of its samples. */
Json *json_from_result(const Test *test, const Result *result);
