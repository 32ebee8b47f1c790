/* Reads runs from the server's tables, with the results of the tests that the receiver wants. */
#pragma once

#include "remote/postgres/test_table.h"
#include "remote/remote.h"

bool download_parcels(const ScopedConnection *server, const GPtrArray *names, const Receiver *receiver,
                      GError **error);
