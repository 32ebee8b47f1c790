/* Turns a skip of a described list into an expected failure. */
#pragma once

#include "import/described/wording.h"

/* Changes its word for the status or the name of its call, or moves it among the expected failures. Else it
 * refuses the edit. `moved` maps each site to an array of the strings that move there. */
void described_demote(const Wording *wording, const ListedString *string, Edit *change, GHashTable *moved,
                      Splices *splices);
/* Once all are demoted. */
void described_write_demoted(const ListScan *scan, GHashTable *moved, Splices *splices);
