/* The commit that wrote a line. */
#pragma once

#include "vcs/vcs.h"

typedef struct {
    char *commit; /* may be NULL */
    gint64 at;
    const char *why_unknown; /* NULL if `at` is known */
} Blame;

/* `text` is what the file holds now, or NULL to ask for the commit that added the file. It can take seconds.
 */
Blame vcs_blame(Vcs *vcs, const char *path, const char *text, unsigned line);
/* The same for an array of line numbers, in about the time of one. */
void vcs_blame_lines(Vcs *vcs, const char *path, const char *text, const GArray *lines, Blame *answers);
