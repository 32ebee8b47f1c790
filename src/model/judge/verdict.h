/* Judges every entry of a registry against a history. */
#pragma once

#include "model/judge/cell.h"
#include "model/judge/history_index.h"
#include "model/judge/list_fit.h"
#include "model/judge/pull_needs.h"

/* Most useful first, which is the order of reports and not the order of precedence. */
typedef enum {
    VERDICT_REMOVABLE,
    VERDICT_DEAD,
    VERDICT_OBSOLETE,
    VERDICT_PASSING,
    VERDICT_PARTIAL,
    VERDICT_FLAKY,
    VERDICT_UNTESTED,
    VERDICT_NEEDED,
    VERDICT_BY_DESIGN,
    VERDICT_INACTIVE,
    VERDICT_COUNT
} Verdict;

/* Indexed by verdict; ends with NULL. */
extern const char *const verdict_names[];

static inline bool verdict_is_stale(Verdict verdict)
{
    return verdict <= VERDICT_OBSOLETE;
}

typedef struct {
    const Entry *entry;
    Verdict verdict;
    GArray *cells;              /* those that it covers or may cover */
    GArray *inapplicable_cells; /* apart from those, as they need neither the entry nor proof */
    guint passing, failing, untested;
    bool on_dirty_tree;
    bool is_held_by_gap;    /* see history_has_gap(); it is neither deleted nor narrowed */
    bool misses_narrowly;   /* it would match a known test but for `when`, a run tag or a sample's facet */
    char *why;              /* for a verdict that the cells do not explain */
    const char *absent_key; /* a facet that it names and no test has */
    const Environment *lacks_census; /* one that needs a complete run before the entry can be dead */
    bool lacks_property;             /* it would be dead, but no test has one of its facets now */
    bool matches_a_test;             /* one that some run has had, even if it is gone now */
    bool is_misdescribed;            /* it would be dead, but its list fits the tests poorly */
    bool is_near_miss;               /* it would be dead, but misses a test or a value by a hair */
    guint32 nearest_test;            /* that test, or 0 */
    const DoubtSign *doubt;          /* the gravest that its passes do not answer, or NULL */
    PullNeed pull_need;              /* if it has one, it is neither stale nor narrowed */
} Assessment;

/* Whether a doubt keeps it from being deleted or narrowed. */
static inline bool assessment_is_held_by_doubt(const Assessment *assessment)
{
    return assessment->doubt && entry_heeds_doubts(assessment->entry);
}

/* Whether it counts for the fit of its list. One that is for another config has had no test to match. */
static inline bool assessment_tells_fit(const Assessment *assessment)
{
    return !assessment->entry->is_allow_list &&
           (assessment->verdict != VERDICT_INACTIVE || assessment->matches_a_test);
}

typedef struct {
    GArray *assessments;   /* by entry index */
    GHashTable *list_fits; /* of the described lists */
    HistoryIndex *index;
    GPtrArray *configs; /* those that must agree */
    guint counts[VERDICT_COUNT];
    guint hidden_tests; /* passing tests under a skip or xfail entry */
    TestSet *wanted;    /* the tests whose unpulled results it would have looked at */
} Judgement;

/* If the history cannot be read, no entry is stale, and history_check() says why. */
Judgement *judgement_new(const Registry *registry, const History *history);
/* The same for the names that lists take out of their entries. Only the verdict `dead` means something for
 * them, and there is no index. */
Judgement *judgement_of_exemptions(const Registry *registry, const History *history);
void judgement_free(Judgement *judgement);

static inline Assessment *judgement_at(const Judgement *judgement, guint entry_index)
{
    return &g_array_index(judgement->assessments, Assessment, entry_index);
}

static inline guint judgement_stale_count(const Judgement *judgement)
{
    return judgement->counts[VERDICT_REMOVABLE] + judgement->counts[VERDICT_DEAD] +
           judgement->counts[VERDICT_OBSOLETE];
}

static inline const Cell *assessment_cell(const Assessment *assessment, guint index)
{
    return &g_array_index(assessment->cells, Cell, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Judgement, judgement_free)
