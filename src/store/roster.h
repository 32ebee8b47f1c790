/* Numbers for the tests on their way into a store. Only a digest of each stays in memory, and the names wait
 * in a temporary file. */
#pragma once

#include "model/history.h"

typedef struct Roster Roster;

Roster *roster_new(void);
/* With the history's own numbers. */
Roster *roster_of_history(const History *history, GError **error);
void roster_free(Roster *roster);

/* Numbers start at 1, and are below roster_end(). */
bool roster_add(Roster *roster, const Test *test, guint32 *number, GError **error);
guint32 roster_end(const Roster *roster);
/* 0 if there is none. */
guint32 roster_find(Roster *roster, const char *id);
bool roster_has_addresses(const Roster *roster);

/* In order. A test comes again for each further time that it was added with an address. */
bool roster_visit(Roster *roster, void (*visit)(void *data, guint32 number, const Test *test), void *data,
                  GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Roster, roster_free)
