/* Loads unskip.yaml and everything that it names. */
#pragma once

#include "model/match/include.h"

Registry *registry_load(const char *path, Sources *sources, const Importer *importer, GError **error);
