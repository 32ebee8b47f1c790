#include "model/match/shadow.h"

#include "base/text.h"

static bool range_holds(const GArray *wide, const GArray *narrow, const char *key)
{
    for (guint i = 0; i < wide->len; i++) {
        const Bound *outer = &g_array_index(wide, Bound, i);
        bool is_floor = outer->relation == RELATION_AT_LEAST || outer->relation == RELATION_GREATER,
             implied = false;
        for (guint j = 0; j < narrow->len && outer->relation > RELATION_NOT_EQUAL; j++) {
            const Bound *inner = &g_array_index(narrow, Bound, j);
            int order;
            bool faces_alike = inner->relation == RELATION_EQUAL ||
                               inner->relation == (is_floor ? RELATION_AT_LEAST : RELATION_AT_MOST) ||
                               inner->relation == (is_floor ? RELATION_GREATER : RELATION_LESS);
            implied |=
                faces_alike && version_compare(key, inner->limit, outer->limit, &order) &&
                (relation_holds(outer->relation, order) || (!order && inner->relation == outer->relation));
        }
        if (!implied)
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
    if (narrow->kind == PATTERN_EXACT || (wide->kind == PATTERN_GLOB && narrow->kind == PATTERN_GLOB))
        return pattern_matches(wide, key, narrow->text) == TRUTH_TRUE;
    if (wide->range && narrow->range)
        return range_holds(wide->range, narrow->range, key);
    g_autofree char *prefix = pattern_prefix(narrow);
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

static bool entry_holds(const Entry *wide, const Entry *narrow)
{
    bool outranks = wide->expect == narrow->expect
                        ? wide->expect != EXPECT_RELAX
                        : wide->expect == EXPECT_SKIP && narrow->expect != EXPECT_RELAX;
    if (!outranks || wide->excepts->len || wide->fails_with->len ||
        (wide->when && g_strcmp0(wide->when_text, narrow->when_text) != 0))
        return false;
    for (guint i = 0; i < wide->match->clauses->len; i++)
        if (!clause_holds(selector_at(wide->match, i),
                          selector_clause(narrow->match, selector_at(wide->match, i)->key)))
            return false;
    return true;
}

const Entry *shadow_find(const Matcher *matcher, const Entry *entry)
{
    g_autoptr(Facets) starts = facets_new();
    for (guint i = 0; i < entry->match->clauses->len; i++) {
        g_autofree char *prefix = pattern_prefix(selector_at(entry->match, i)->patterns->pdata[0]);
        facets_add(starts, selector_at(entry->match, i)->key, prefix);
    }
    Test test = {text_or(facets_get(starts, "test"), ""), text_or(facets_get(starts, "suite"), ""),
                 text_or(facets_get(starts, "name"), "")};
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    matcher_find(matcher, &(Subject){&test, DEFAULT_CONFIG, {[LAYER_PROPERTIES] = starts}}, candidates);
    for (guint i = 0; i < candidates->len; i++) {
        const Entry *other = candidates->pdata[i];
        if (other != entry && entry_holds(other, entry) &&
            (other->index < entry->index || !entry_holds(entry, other)))
            return other;
    }
    return NULL;
}
