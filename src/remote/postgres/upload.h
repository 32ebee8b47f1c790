/* Writes parcels into the server's tables. */
#pragma once

#include "model/match/registry.h"
#include "remote/postgres/test_table.h"

/* Begins a transaction that holds the scope's lock. */
bool upload_begin(const ScopedConnection *server, GError **error);
/* In one transaction. The registry gives what only the views need: its rules, and its labels. */
bool upload_parcels(const ScopedConnection *server, const GPtrArray *parcels, const Registry *registry,
                    GError **error);
