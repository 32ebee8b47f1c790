/* Writes entries for failed tests into a described list. */
#pragma once

#include "import/described/meaning.h"
#include "import/described/wording.h"

void described_add_tests(const ListScan *scan, ListAddition *addition, Splices *splices);
/* A string that would mask the test at this site, and its meaning. NULL if there is none. */
char *described_string_for(const Wording *wording, const Site *site, const FailedTest *test,
                           StringMeaning *meaning);
