/* What a history says about which tests exist where, and about the facets that they have. */
#pragma once

#include "model/judge/evidence.h"
#include "model/match/matcher.h"
#include "model/match/registry.h"

typedef struct {
    const Registry *registry;
    const History *history;
    Timeline *timeline;
    Deriver *deriver;
    GPtrArray *configs; /* those that must agree */

    GHashTable *run_keys;      /* tags, and properties of a whole suite */
    GHashTable *property_keys; /* any facet that a result file gave, or led to in a catalog */
    GHashTable *unsure_keys;   /* run keys and the keys of samples */
    GHashTable *known_keys;    /* every facet that some test has */

    GPtrArray *candidates; /* by test number: the entries that might select it, or NULL */
    GHashTable *censuses;  /* by config; see survey_census() */
    GHashTable *tag_sets;  /* by config: the distinct tags of its runs */
    bool *is_complete;     /* by run index */

    int common_list; /* the index of the list that stands for configs without a complete run, or -1 */
    GHashTable *unlisted_configs; /* those that it cannot stand for */
} Survey;

Survey *survey_new(const Registry *registry, const History *history);
void survey_free(Survey *survey);

TestRecord survey_record(const Survey *survey, guint32 test);
/* The index of the newest complete run of `config` whose omissions count for this entry, or -1. With no
 * entry, the newest complete run. For a config that has none, it may be the common list. */
int survey_census(const Survey *survey, const Entry *entry, const char *config);
/* False once that census lacks the test. */
bool survey_has_cell(const Survey *survey, const TestRecord *record, const Entry *entry, const char *config);
/* The subject that the test would be in a config where it has no result, under one of that config's tag
 * sets; false when `choice` is past the last. Valid until the record's next subject. */
bool survey_presume(const Survey *survey, const TestRecord *record, const char *config, guint choice,
                    Subject *subject);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
