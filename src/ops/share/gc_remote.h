/* Trims the runs on a remote as `gc` trims a history. */
#pragma once

#include "ops/share/gc.h"
#include "remote/remote.h"

/* It works on a temporary copy of the remote's runs, and leaves the project's history alone. */
bool gc_remote(Project *project, Remote *remote, GcOptions options, Collected *collected, GError **error);
