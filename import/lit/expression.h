/* lit's boolean expressions over features, as conditions on a run's tags. */
#pragma once

#include "import/lit/suite.h"
#include "model/match/condition.h"

/* NULL if lit could not read it either. */
Condition *lit_expression_read(const char *text, const LitPlace *place);
