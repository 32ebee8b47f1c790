/* A remote in a PostgreSQL database. */
#pragma once

#include "model/match/registry.h"
#include "remote/remote.h"

/* It borrows the registry. libpq is loaded, and the server asked, only when the remote is first used. */
Remote *postgres_remote_open(const char *url, const char *scope, const Registry *registry);
