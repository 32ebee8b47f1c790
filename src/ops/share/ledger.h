/* What this history and a remote are known to have in common. */
#pragma once

#include "remote/remote.h"
#include "store/sharing.h"

typedef struct Ledger Ledger;

/* It borrows `remote` and `holdings`. */
Ledger *ledger_load(Store *store, const Remote *remote, const Holdings *holdings, GError **error);
void ledger_free(Ledger *ledger);

bool ledger_history_has(const Ledger *ledger, const char *parcel);
bool ledger_remote_has(const Ledger *ledger, const char *parcel);
/* Whether the remote's parcels have all the run's files, and say all that is known about them here. */
bool ledger_remote_has_run(const Ledger *ledger, const Run *run);

/* A later one outweighs an earlier one. */
typedef enum { FILES_THERE, FILES_DROPPED, FILES_MISSING } FileFate;

/* For a partly pulled run: adds the names of the remote's parcels that have the rest of it, oldest first. */
FileFate ledger_find_parcels(const Ledger *ledger, const Run *run, GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)
