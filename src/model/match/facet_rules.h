/* The facets that a registry derives for a test: from its name by regexes, and from catalogs. */
#pragma once

#include "model/match/pattern.h"
#include "model/match/subject.h"

typedef struct FacetRules FacetRules;

FacetRules *facet_rules_new(void);
void facet_rules_free(FacetRules *rules);
/* Named groups become facets. The first rule that gives a facet gives all its values. */
bool facet_rules_add_regex(FacetRules *rules, const char *regex, GError **error);
/* Makes a derived `op` that starts with this one split into `op` and `variant`. The longest op wins. */
void facet_rules_add_op(FacetRules *rules, const char *op);
/* Sorted, and lent. */
GPtrArray *facet_rules_list_ops(const FacetRules *rules);
/* How much of "op_variant" is the longest known op; 0 if it starts with none. */
size_t facet_rules_op_length(const FacetRules *rules, const char *whole);
/* Gives `key=value` to the tests whose facet `join_key` has the value `row`. */
void facet_rules_add_catalog_cell(FacetRules *rules, const char *join_key, const char *row, const char *key,
                                  const char *value);
/* Whether a catalog is joined on one of these facets. */
bool facet_rules_join_on_any(const FacetRules *rules, GHashTable *keys);
/* Changes whenever the rules do. */
char *facet_rules_fingerprint(const FacetRules *rules);
/* False once a regex has given up on a test. The rules then give no more facets, so nothing may be proven. */
bool facet_rules_check(const FacetRules *rules, GError **error);

/* Fills a subject's derived layers, which stay valid until its next call. */
typedef struct Deriver Deriver;

Deriver *deriver_new(const FacetRules *rules);
void deriver_free(Deriver *deriver);
/* From now on it may leave out facets that are not `wanted`; with `known`, only such as are in that too. */
void deriver_focus(Deriver *deriver, GHashTable *wanted, GHashTable *known);
void deriver_fill(Deriver *deriver, Subject *subject);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Deriver, deriver_free)
