/* The verdicts as Markdown, for a page that has more on it. */
#pragma once

#include "report/text/status_report.h"

/* A level 2 heading, a table of counts by verdict, and one of the listed entries: usually the stale ones. */
char *status_markdown(const StatusReport *report);
