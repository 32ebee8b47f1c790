/* Writes a new string in the form that a part's pattern reads. */
#pragma once

#include "model/match/description.h"
#include "model/match/facets.h"

/* From the part's `write`, or else by reading its pattern backwards. An optional piece of the pattern is
 * written only if it holds one of the fields. NULL if that cannot be done. The caller reads the result back.
 */
char *template_fill(const ListPart *part, const Facets *fields);
