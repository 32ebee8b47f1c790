/* What the git program says of the index and the work tree. BackendOps describes each function. */
#pragma once

#include "vcs/backend.h"
#include "vcs/git_command.h"

/* Here `tree` must be set. */
bool program_index_list_staged(const GitCommand *git, const ObjectId *tree, GArray *staged, GError **error);
bool program_index_list_suspects(const GitCommand *git, Suspects *suspects);
bool program_index_hash_files(const GitCommand *git, GArray *files);
