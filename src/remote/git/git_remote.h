/* A git repository as a remote. Each run has a ref of its own, so no two pushes want the same ref. */
#pragma once

#include "remote/remote.h"

/* `place` is a remote of the checkout at `folder`, or a URL. This does not use the network yet. */
Remote *git_remote_open(const char *folder, const char *place, const char *scope, GError **error);
