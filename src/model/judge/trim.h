/* Chooses what `gc` may drop. A cell loses only its oldest results, so no streak can grow, and the choice is
 * tried against the verdicts before it is made. */
#pragma once

#include "model/judge/verdict.h"

/* Trims the history in place: the newest `keep` runs of each environment stay whole. Runs that lose every row
 * become emptied ones. Gives the runs that changed, and counts the rows that they lost. */
GPtrArray *history_trim(History *history, const Registry *registry, guint keep, guint64 *dropped);
