/* Tells from a test's name alone which entries may cover it, whatever its results hold. */
#pragma once

#include "model/match/registry.h"

typedef struct NameScreen NameScreen;

/* `loose_keys` are the facets that runs, results or samples have. It borrows the registry's entries. */
NameScreen *name_screen_new(const Registry *registry, GHashTable *loose_keys);
void name_screen_free(NameScreen *screen);
/* Lent until the next call. */
const GPtrArray *name_screen_find(NameScreen *screen, const Test *test);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(NameScreen, name_screen_free)
