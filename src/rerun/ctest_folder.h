/* A folder from which ctest runs a project's tests, with the chosen ones labelled and their masks lifted. */
#pragma once

#include "rerun/runner.h"

#define CTEST_BATCH_LABEL "unskip-batch"

/* Fills the launch's scratch folder. Its files include those of the build folder, which stays as it is. */
bool ctest_folder_write(const Launch *launch, GError **error);
/* Adds the ids of the tests that failed some attempt. ctest's JUnit has only the last. */
void ctest_folder_find_failures(const Launch *launch, GHashTable *ids);
