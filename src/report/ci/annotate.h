/* The gate's findings and the verdicts as annotations. */
#pragma once

#include "report/ci/annotations.h"
#include "report/text/check_report.h"
#include "report/text/status_report.h"

/* One for each entry and kind of finding, and for each cause of unexpected failures. `failing_kinds` has a
 * bit for each kind that is an error; the others are warnings. */
Annotations *annotate_check(const CheckReport *report, unsigned failing_kinds, GError **error);
/* One for each entry that is listed (usually the stale ones) or has one of the `failing_verdicts`. Those are
 * errors, other stale entries are warnings, and the rest are notices. */
Annotations *annotate_status(const StatusReport *report, unsigned failing_verdicts);
