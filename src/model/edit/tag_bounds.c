#include "model/edit/tag_bounds.h"

#include "base/text.h"

static void tag_bound_clear(void *bound)
{
    g_clear_pointer(&((TagBound *)bound)->values, g_ptr_array_unref);
}

static TagBound make_bound(const char *key, Relation relation, const char *value)
{
    TagBound bound = {.key = key, .relation = relation, .values = g_ptr_array_new()};
    if (value)
        g_ptr_array_add(bound.values, (char *)value);
    return bound;
}

static bool holds(const TagBound *bound, const Environment *environment)
{
    const char *value = facets_get(environment->tags, bound->key);
    if (bound->relation == RELATION_EQUAL)
        return value && g_ptr_array_find_with_equal_func(bound->values, value, g_str_equal, NULL);
    /* A condition on a missing version is unknown, and that does not shut an environment out. */
    int order;
    return !value || !version_compare(bound->key, value, bound->values->pdata[0], &order) ||
           relation_holds(bound->relation, order);
}

/* The values of `key`, sorted; NULL if an environment lacks it. */
static GPtrArray *collect_values(const GPtrArray *environments, const char *key)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint i = 0; i < environments->len; i++) {
        const char *value = facets_get(((Environment *)environments->pdata[i])->tags, key);
        if (!value)
            return NULL;
        if (!g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, (char *)value);
    }
    g_ptr_array_sort(values, text_compare_indirect);
    return g_steal_pointer(&values);
}

/* Whether `value` is a version on that side of all the others. */
static bool lies_beyond(const char *key, const char *value, Relation side, const GPtrArray *others)
{
    for (guint i = 0; i < others->len; i++) {
        int order;
        if (!version_is_meant(value) || !version_is_meant(others->pdata[i]) ||
            !version_compare(key, value, others->pdata[i], &order) || !relation_holds(side, order))
            return false;
    }
    return true;
}

typedef enum { GAP_IS_HELD, GAP_IS_LEFT_OUT } VersionGap;

/* A bound that holds `values`, and is meant to shut out `other`, which may be NULL. */
static TagBound propose(const char *key, const GPtrArray *values, const char *other, VersionGap gap)
{
    bool is_held = gap == GAP_IS_HELD;
    const char *limit = is_held ? other : values->pdata[0];
    if (other && lies_beyond(key, other, RELATION_GREATER, values))
        return make_bound(key, is_held ? RELATION_LESS : RELATION_AT_MOST, limit);
    if (other && lies_beyond(key, other, RELATION_LESS, values))
        return make_bound(key, is_held ? RELATION_GREATER : RELATION_AT_LEAST, limit);
    TagBound bound = make_bound(key, RELATION_EQUAL, NULL);
    g_ptr_array_extend(bound.values, (GPtrArray *)values, NULL, NULL);
    return bound;
}

static guint count_shut_out(const TagBound *bound, const GPtrArray *environments)
{
    guint count = 0;
    for (guint i = 0; i < environments->len; i++)
        count += !holds(bound, environments->pdata[i]);
    return count;
}

/* Of two bounds that shut out as many, the one that still holds after an upgrade is better. */
static int rank_bound(const TagBound *bound)
{
    if (bound->relation != RELATION_EQUAL)
        return 1;
    return version_is_meant(bound->values->pdata[0]) ? 0 : 2;
}

/* Its values are NULL if no bound shuts anything out. */
static TagBound find_best(const GPtrArray *inside, const GPtrArray *outside, VersionGap gap)
{
    TagBound best = {0};
    guint most = 0;
    FACETS_EACH (tag, ((Environment *)inside->pdata[0])->tags) {
        g_autoptr(GPtrArray) values = collect_values(inside, tag.key);
        for (guint i = 0; values && i < outside->len; i++) {
            const char *other = facets_get(((Environment *)outside->pdata[i])->tags, tag.key);
            TagBound bound = propose(tag.key, values, other, gap);
            guint count = count_shut_out(&bound, outside);
            if (count > most || (count && count == most && rank_bound(&bound) > rank_bound(&best))) {
                tag_bound_clear(&best);
                best = bound;
                most = count;
            } else {
                tag_bound_clear(&bound);
            }
        }
    }
    return best;
}

static GArray *find_bounds(const GPtrArray *inside, GPtrArray *outside, VersionGap gap)
{
    GArray *bounds = g_array_new(FALSE, FALSE, sizeof(TagBound));
    g_array_set_clear_func(bounds, tag_bound_clear);
    for (TagBound bound = find_best(inside, outside, gap); bound.values;
         bound = find_best(inside, outside, gap)) {
        g_array_append_val(bounds, bound);
        for (guint i = outside->len; i-- > 0;)
            if (!holds(&bound, outside->pdata[i]))
                g_ptr_array_remove_index(outside, i);
    }
    return bounds;
}

GArray *tag_bounds_around(const GPtrArray *inside, GPtrArray *outside)
{
    return find_bounds(inside, outside, GAP_IS_HELD);
}

GArray *tag_bounds_from(const Environment *inside, GPtrArray *outside)
{
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (Environment *)inside);
    return find_bounds(alone, outside, GAP_IS_LEFT_OUT);
}

char *tag_bound_value(const TagBound *bound)
{
    const char *value = bound->values->pdata[0];
    if (bound->relation != RELATION_EQUAL && g_regex_match_simple("^\\d+\\.\\d+\\.0$", value, 0, 0))
        return g_strndup(value, strlen(value) - strlen(".0"));
    return g_strdup(value);
}

Condition *tag_bound_condition(const TagBound *bound)
{
    g_autofree char *value = tag_bound_value(bound);
    if (bound->values->len == 1)
        return condition_compare(bound->key, bound->relation, value);
    g_autoptr(GPtrArray) values = g_ptr_array_copy(bound->values, NULL, NULL);
    g_ptr_array_add(values, NULL);
    return condition_among(bound->key, (const char *const *)values->pdata);
}
