/* Of the entries that name a facet that no test has, tells those that are mistaken from those whose tests
 * have yet to show it. */
#pragma once

#include "model/judge/verdict.h"

/* Both lend Assessments, in registry order. An entry that is decided without the facet is in neither. */
typedef struct {
    GPtrArray *mistaken; /* its tests ran without the facet */
    GPtrArray *waiting;  /* they have not run; or not with their samples, if the facet is a sample's */
} AbsentFacets;

AbsentFacets absent_facets_sort(const Judgement *judgement);
void absent_facets_clear(AbsentFacets *absent);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AbsentFacets, absent_facets_clear)
