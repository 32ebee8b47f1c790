/* Which environments have ended: by an upgrade, by `policy.supported`, or by falling silent. */
#pragma once

#include "model/judge/environment.h"
#include "model/match/registry.h"

/* Takes the environments that are still marked live, and gives each the state that it has earned. */
void environments_decide_fates(const GPtrArray *environments, const Registry *registry);
