/* Git LFS, whose filter program is never run. */
#pragma once

#include "model/history/code.h"
#include "vcs/vcs.h"

/* Whether the blob is a pointer to what the file at `path` holds now. */
bool lfs_points_to_file(Vcs *vcs, const ObjectId *blob, const char *path);
