/* The words for an entry's open doubt. */
#pragma once

#include "model/judge/verdict.h"

/* "platform": the kind, or NULL if no doubt is open. */
const char *doubt_name_of(const Assessment *assessment);
/* "it says 'Windows'" */
char *phrase_doubt_sign(const DoubtSign *sign);
/* The kind, the sign, and what would answer it; NULL if no doubt is open. */
char *phrase_doubt(const Assessment *assessment);
