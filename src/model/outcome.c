#include "model/outcome.h"

#include <stddef.h>

const char *const outcome_names[] = {"listed", "skip", "pass", "xpass", "xfail", "fail", "error", NULL};
