/* Makes the entry for a decoration, or reports it. */
#pragma once

#include "import/opinfo/scan.h"
#include "model/match/include.h"

bool decoration_load(const Include *include, const OpScan *scan, const Decoration *decoration,
                     Registry *registry, GError **error);
