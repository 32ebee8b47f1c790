/* Makes a parcel of a run. */
#pragma once

#include "model/history/history.h"
#include "model/match/registry.h"
#include "remote/parcel/parcel.h"

typedef struct {
    const History *history;
    const FailureSource *failures;
    FailureSharing sharing;
} PackSource;

Parcel *parcel_pack(const PackSource *source, const Run *run, GError **error);
