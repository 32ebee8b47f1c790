/* googletest disables a test by its name: DISABLED_ starts the name, the suite or an instantiation. */
#pragma once

#include "model/match/test.h"

#define DISABLED_PREFIX "DISABLED_"

/* A test's id, or its "Suite.Name", without any such prefix; NULL if it has none. */
char *disabled_name_plain(const char *name);
/* What it may be called once one prefix or more is dropped. */
GPtrArray *disabled_name_successors(const char *name);
