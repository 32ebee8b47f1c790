/* An explanation, for people and as JSON. */
#pragma once

#include "ops/query/explain.h"

typedef struct {
    const Project *project;
    const Explanation *explanation;
    bool all; /* do not shorten long lists */
} ExplainReport;

void explain_print_text(const ExplainReport *report);
void explain_print_json(const ExplainReport *report);
