/* What a command that runs tests shows on standard error meanwhile. */
#pragma once

#include "rerun/progress.h"

#include <stdbool.h>

/* On a terminal, a bar with an estimate of the time that is left. Elsewhere, a line now and then. */
void progress_show(const TestProgress *progress);
/* A line whenever the numbers change, and its reader. */
void progress_log(const TestProgress *progress);
bool progress_parse(const char *line, TestProgress *progress);

char *progress_bar(guint done, guint total, guint width);
/* "Round 2", "Trying the patch" */
char *progress_title(const TestProgress *progress);
/* "40 s", "3 min", "1 h 20 min" */
char *progress_describe_time(double seconds);
