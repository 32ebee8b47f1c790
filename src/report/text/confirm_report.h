/* What trying a patch showed. */
#pragma once

#include "base/json.h"
#include "ops/sweep/confirm.h"

/* "the 3 freed tests ran and passed, among 40 others" */
char *confirmation_describe(const Confirmation *confirmation);
/* Sets the key "tried", and reads it. */
void confirmation_add_json(const Confirmation *confirmation, Json *root);
Confirmation confirmation_from_json(Json *root);
