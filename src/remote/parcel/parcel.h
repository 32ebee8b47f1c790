/* One run as it travels: immutable bytes that are named by their content. The format is released, and
 * docs/remote-format.md describes it. */
#pragma once

#include "base/error.h"

enum { PARCEL_FORMAT = 1, PARCEL_MOST_RESULTS = 10 * 1000 * 1000 };

typedef enum {
    PART_HEADER,
    PART_ENTRIES,
    PART_TESTS,
    PART_RESULTS,
    PART_FACETS,
    PART_FAILURES,
    PART_MASKS,
    PART_COUNT
} ParcelPart;

extern const char *const parcel_part_names[PART_COUNT];

typedef struct {
    char *name; /* when the run was stored, and the digest of its header; names sort by age */
    GBytes *parts[PART_COUNT];
} Parcel;

/* Without parts. `name` may be NULL. */
Parcel *parcel_new(const char *name);
void parcel_free(Parcel *parcel);
size_t parcel_size(const Parcel *parcel);

char *parcel_make_name(gint64 stored_at, GBytes *header);
gint64 parcel_name_time(const char *name);
bool parcel_name_is_valid(const char *name);
/* Fails if the part is past its limit. */
bool parcel_check_size(ParcelPart part, guint64 size, GError **error);

/* How a result's outcome, its marks, and whether it is the first row of its test, make one number. */
enum { STATE_STARTS_TEST = 1, STATE_OUTCOME_STEP = 2, STATE_MARKS_STEP = 16 };

/* The columns of PART_RESULTS, in their order. */
typedef enum { FIGURE_STATE, FIGURE_FACETS, FIGURE_FAILURE, FIGURE_TIME, FIGURE_COUNT } ResultFigure;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Parcel, parcel_free)
