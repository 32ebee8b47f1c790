/* A Python regex that is written as one literal for each alternative, such as "(" "test_a" "|test_b" ")".
 * Each is an entry of its own, with its own comment, and can be deleted alone. */
#pragma once

#include "import/described/list_scan.h"

/* Adds a string for each alternative of `whole`. False, with no change, if it is not written so. */
bool alternatives_add(ListScan *scan, Site *site, const ListedString *whole);
