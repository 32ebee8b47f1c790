/* What a history remembers of its remotes. */
#pragma once

#include "store/store.h"

/* One file of a run that was pushed or pulled. */
typedef struct {
    const char *parcel;
    const char *remote;
    const char *fingerprint;
    unsigned claims; /* see run_claims() */
} SharedFile;

bool store_visit_shared(Store *store, void (*visit)(void *data, const SharedFile *file), void *data,
                        GError **error);
bool store_note_shared(Store *store, const char *remote, const char *parcel, const Run *run, GError **error);

typedef struct {
    gint64 at;      /* 0 if there was none */
    guint unread;   /* the runs that it could not read */
    bool met_newer; /* a pull, even a later one, found runs in a later format */
} LastPull;

bool store_load_last_pull(Store *store, LastPull *pull, GError **error);
bool store_save_last_pull(Store *store, LastPull pull, GError **error);
/* Adds the runs that `pull` could not read to those of the last pull, whose time stays. */
bool store_add_pull_gaps(Store *store, LastPull pull, GError **error);
