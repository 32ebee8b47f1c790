/* Turns a scanned list into entries. */
#pragma once

#include "import/described/list_scan.h"
#include "model/match/include.h"

bool described_add_entries(const Include *include, ListScan *scan, Registry *registry, GError **error);
