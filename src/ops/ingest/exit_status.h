/* A runner can fail in ways that its report does not show, such as a leak or a crash after the last test. */
#pragma once

#include "base/error.h"
#include "model/history/run.h"

/* Of gint64: one status for all the paths, or one for each. NULL text gives a single 0. */
GArray *exit_statuses_parse(const char *text, guint path_count, GError **error);

/* `files` are the runs that one runner wrote. If they do not explain its status, they are broken, and their
 * passes prove nothing. */
void exit_status_apply(gint64 status, Run *const *files, guint count);
