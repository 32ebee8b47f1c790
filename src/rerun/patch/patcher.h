/* Puts a RunPatch in force for the time of a run, in whichever way reaches the tests, and keeps the build in
 * step with it. */
#pragma once

#include "base/journal.h"
#include "rerun/patch/run_patch.h"
#include "rerun/runner_table.h"

typedef struct Patcher Patcher;

/* It sets the setup's mode and stand-ins. With JOURNAL_SHARE, it waits to be alone only once it must be. */
Patcher *patcher_new(RunnerSetup *setup, JournalAccess access, GPtrArray *notes, GError **error);
void patcher_free(Patcher *patcher);

bool patcher_apply(Patcher *patcher, RunPatch *patch, GError **error);
/* Puts the files back, and notes which of them the tests read. Call it even if applying failed. */
bool patcher_restore(Patcher *patcher, GError **error);
/* From now on patches in place each needed Python file that was not imported. Tells whether there was one. */
bool patcher_stop_serving_unread(Patcher *patcher, RunPatch *patch);
/* Builds once more, if the programs were last built from patched files. A fault goes to the notes. */
void patcher_finish(Patcher *patcher);
