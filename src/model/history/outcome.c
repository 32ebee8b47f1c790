#include "model/history/outcome.h"

#include <stddef.h>

const char *const outcome_names[] = {"listed", "skip", "pass", "xpass", "xfail", "fail", "error", NULL};

const MarkName mark_names[] = {
    {MARK_MIXED, "retried"}, {MARK_DOUBTFUL, "doubtful"},         {MARK_NO_TEXT, "text_lost"},
    {MARK_CRASH, "crashed"}, {MARK_FROM_SAMPLES, "from_samples"}, {MARK_AMBIGUOUS, "ambiguous"},
    {MARK_CACHED, "cached"}, {MARK_INAPPLICABLE, "inapplicable"}, {0, NULL}};
