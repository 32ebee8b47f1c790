/* When each entry of a registry was added. */
#pragma once

#include "ops/project.h"
#include "vcs/blame.h"

/* Of Blame, by entry index: from `added`, else from git. That can take seconds for a file, so it starts with
 * the files that have the most entries, and after a while leaves the rest unknown. */
GArray *registry_ages(Project *project);
