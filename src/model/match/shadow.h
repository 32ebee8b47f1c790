/* Tells from their words alone that one entry covers all that another does. It may miss a case, but never
 * makes one up. */
#pragma once

#include "model/match/matcher.h"

/* An entry that makes this one needless, or NULL. Of two that cover each other, the later is shadowed. */
const Entry *shadow_find(const Matcher *matcher, const Entry *entry);
