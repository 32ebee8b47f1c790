/* The commands that reports suggest, each whole enough to be copied. `purpose` says what one does. */
#pragma once

#include "model/judge/verdict.h"
#include "ops/project.h"

/* Whether `prune --narrow` has a proven test to free. */
bool advice_can_narrow(const Assessment *assessment);
/* The environment in which more runs would move the entry on, or NULL. */
const Environment *advice_place_to_prove(const Judgement *judgement, const Assessment *assessment);
/* What gets proof there, for this entry and others like it. */
char *advice_proof_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                           const char **purpose);
/* What moves this one entry on, or NULL. */
char *advice_next_command(const Project *project, const Judgement *judgement, const Assessment *assessment,
                          const char **purpose);
