/* Which entries a list of files and folders chooses. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"

/* Gives the Entries that are written there, or that cover a known test whose file is there. Only the names
 * of pytest's and lit's tests tell their files. Fails for a path that does not exist. */
GPtrArray *choice_keep_under(const Project *project, const Judgement *judgement, const GPtrArray *entries,
                             const char *const *paths, GError **error);
