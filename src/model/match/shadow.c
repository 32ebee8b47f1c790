#include "model/match/shadow.h"

#include "base/text.h"
#include "model/match/test_forms.h"

static bool is_floor(Relation relation)
{
    return relation == RELATION_AT_LEAST || relation == RELATION_GREATER;
}

static bool bound_implies(const Bound *inner, const Bound *outer, const char *key)
{
    if (!relation_is_order(outer->relation) || inner->relation == RELATION_NOT_EQUAL)
        return false;
    if (relation_is_order(inner->relation) && is_floor(inner->relation) != is_floor(outer->relation))
        return false;
    int order;
    if (!version_compare(key, inner->limit, outer->limit, &order))
        return false;
    return relation_holds(outer->relation, order) || (order == 0 && inner->relation == outer->relation);
}

static bool range_holds(const GArray *wide, const GArray *narrow, const char *key)
{
    for (guint i = 0; i < wide->len; i++) {
        bool is_implied = false;
        for (guint j = 0; !is_implied && j < narrow->len; j++)
            is_implied = bound_implies(&g_array_index(narrow, Bound, j), &g_array_index(wide, Bound, i), key);
        if (!is_implied)
            return false;
    }
    return true;
}

/* Whether what it matches still matches with more text after it. */
static bool is_open_ended(const Pattern *pattern)
{
    if (pattern->kind == PATTERN_GLOB)
        return g_str_has_suffix(pattern->text, "*");
    return pattern->kind == PATTERN_REGEX && !strpbrk(pattern->text, "$\\+") &&
           !strstr(pattern->text, "(?") && !strstr(pattern->text, "(*");
}

static bool pattern_holds(const Pattern *wide, const Pattern *narrow, const char *key)
{
    if (wide->kind == narrow->kind && g_str_equal(wide->text, narrow->text))
        return true;
    /* 12.0 also stands for 12, which `12.*` does not cover. */
    g_autofree char *prefix = pattern_prefix(narrow, key);
    if (narrow->kind == PATTERN_EXACT)
        return pattern_matches(wide, key, prefix) == TRUTH_TRUE &&
               pattern_matches(wide, key, narrow->text) == TRUTH_TRUE;
    if (wide->kind == PATTERN_GLOB && narrow->kind == PATTERN_GLOB)
        return pattern_matches(wide, key, narrow->text) == TRUTH_TRUE;
    if (wide->range && narrow->range)
        return range_holds(wide->range, narrow->range, key);
    return is_open_ended(wide) && pattern_matches(wide, key, prefix) == TRUTH_TRUE;
}

static bool clause_holds(const Clause *wide, const Clause *narrow)
{
    for (guint i = 0; narrow && i < narrow->patterns->len; i++) {
        bool held = false;
        for (guint j = 0; !held && j < wide->patterns->len; j++)
            held = pattern_holds(wide->patterns->pdata[j], narrow->patterns->pdata[i], wide->key);
        if (!held)
            return false;
    }
    return narrow;
}

static bool outranks(const Entry *wide, const Entry *narrow)
{
    if (narrow->expect == EXPECT_RELAX)
        return false;
    if (wide->in_part)
        return narrow->in_part && wide->expect == narrow->expect;
    return wide->expect == narrow->expect || wide->expect == EXPECT_SKIP;
}

/* Unknown conditions with the same text need not be the same. */
static bool when_holds(const Condition *wide, const Condition *narrow)
{
    return !wide || (condition_equal(wide, narrow) && !condition_find_unknown(wide));
}

static bool entry_holds(const Entry *wide, const Entry *narrow)
{
    if (!outranks(wide, narrow) || !when_holds(wide->when, narrow->when))
        return false;
    if (wide->excepts->len > 0 || wide->fails_with->len > 0)
        return false;
    for (guint i = 0; i < wide->match->clauses->len; i++)
        if (!clause_holds(selector_at(wide->match, i),
                          selector_clause(narrow->match, selector_at(wide->match, i)->key)))
            return false;
    return true;
}

const Entry *shadow_find(const Matcher *matcher, const Entry *entry)
{
    /* An entry that holds this one needs no literal text that this one lacks. */
    g_autoptr(Facets) outlines = facets_new();
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        const Clause *clause = selector_at(entry->match, i);
        g_auto(GStrv) ways = pattern_outline(clause->patterns->pdata[0], clause->key);
        facets_add(outlines, test_form_is_key(clause->key) ? "test" : clause->key, ways[0]);
    }
    Test test = {text_or(facets_get(outlines, "test"), ""), text_or(facets_get(outlines, "suite"), ""),
                 text_or(facets_get(outlines, "name"), "")};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    matcher_find(matcher, &(Subject){&test, DEFAULT_CONFIG, {[LAYER_PROPERTIES] = outlines}}, candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const Entry *other = candidates->pdata[i];
        if (other != entry && entry_holds(other, entry) &&
            (other->index < entry->index || !entry_holds(entry, other)))
            return other;
    }
    return NULL;
}
