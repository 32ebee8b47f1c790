/* The keys of a line in unskip's own JSON Lines, and the types that their values must have. */
#pragma once

#include "base/error.h"
#include "results/flat_value.h"

/* The commonest come first. */
typedef enum {
    OWN_TEST,
    OWN_OUTCOME,
    OWN_DURATION,
    OWN_MESSAGE,
    OWN_TEXT,
    OWN_FACETS,
    OWN_SUITE,
    OWN_ADDRESS,
    OWN_SAMPLE,
    OWN_PARAMETERS,
    /* From here on, a key may speak of the whole run. */
    OWN_START,
    OWN_UNSKIP,
    OWN_END,
    OWN_BROKEN,
    OWN_PARTIAL,
    OWN_TAGS,
    OWN_TIMESTAMP,
    OWN_PACKAGES,
    OWN_MAY_HAVE_STOPPED_EARLY,
    OWN_DOUBTS_PASSES,
    OWN_HIDES_RETRIES,
    OWN_LIFTED,
    OWN_RETRIED,
    OWN_DOUBTFUL,
    OWN_CRASHED,
    OWN_AMBIGUOUS,
    OWN_CACHED,
    OWN_INAPPLICABLE,
    OWN_KEY_COUNT
} OwnKey;

typedef struct {
    const FlatValue *object;
    const FlatValue *values[OWN_KEY_COUNT]; /* NULL for a key that is absent */
    OwnKey end;                             /* this key and all later ones are absent */
} OwnLine;

void own_line_fill(OwnLine *line, const FlatValue *object);
bool own_line_check_types(const OwnLine *line, GError **error);
/* Those of mark_names that it says are true. */
unsigned own_line_marks(const OwnLine *line);

static inline const char *own_line_text(const OwnLine *line, OwnKey key)
{
    return flat_text(line->values[key]);
}

static inline bool own_line_is_true(const OwnLine *line, OwnKey key)
{
    return flat_is_true(line->values[key]);
}
