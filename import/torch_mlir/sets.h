/* Works out the sets of torch-mlir's xfail_sets.py from its statements, without running them. */
#pragma once

#include "import/torch_mlir/values.h"

Sets *sets_evaluate(const char *path, const char *text, Sources *sources, GError **error);
void sets_free(Sets *sets);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sets, sets_free)
