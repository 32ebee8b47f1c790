/* Makes a run of a parcel. A parcel is data from another machine, so all of it is checked. */
#pragma once

#include "remote/parcel/glossary.h"
#include "remote/parcel/parcel.h"

/* Fails if the parcel is past a limit on its size. */
bool parcel_check_limits(const Parcel *parcel, GError **error);
/* The run without its rows. Only the header and the entries need to be there. */
Run *parcel_unpack_header(const Parcel *parcel, GError **error);
/* An error says what is wrong with the parcel. */
Run *parcel_unpack(const Parcel *parcel, Glossary *glossary, GError **error);
