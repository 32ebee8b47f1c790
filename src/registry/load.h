/* Loads unskip.yaml and everything that it names. */
#pragma once

#include "model/match/include.h"

Registry *registry_load(const char *path, Sources *sources, const Importer *importer, GError **error);
/* The one of the registry's files that is at `path`, under whatever name. */
const char *registry_find_file(const Registry *registry, const char *path, GError **error);
/* Only the entries that one of its included foreign files gives, as `sources` has it. */
Registry *registry_load_file(const Registry *whole, const char *file, Sources *sources,
                             const Importer *importer, GError **error);
