/* A file may be included several times, with a description for each of its parts. What one of them does not
 * match is reported only if no other does. */
#pragma once

#include "import/described/list_scan.h"
#include "model/match/registry.h"

/* Reports what the scan has passed over, or holds it back. The list's account must be the newest. */
void unclaimed_note(const ListScan *scan, Registry *registry);
/* Once all lists are loaded. */
void unclaimed_report(Registry *registry);
