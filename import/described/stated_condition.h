/* What a description's `conditions` say about a test in its list's source, and how such a test limits a site.
 */
#pragma once

#include "import/described/list_scan.h"

/* A formula; NULL if the description says nothing about this source text. */
Condition *stated_condition(const Description *description, const char *source);
/* Takes the formula. */
void site_limit(Site *site, Condition *formula);
