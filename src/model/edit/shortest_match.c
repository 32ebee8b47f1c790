/* Each facet gives a clause that holds every point inside. A few sets of those are tried, each with the
 * exceptions that it then needs, and the shortest whole wins. */
#include "model/edit/shortest_match.h"

#include "model/edit/match_cost.h"
#include "model/edit/shortest_except.h"

enum { MOST_KEYS = 12, MOST_CLAUSES = 4, MOST_TRIED = 6, STRAYS_ALWAYS_TRIED = 2000 };

typedef struct {
    const char *key;
    GHashTable *values;
    bool replaces; /* the base has a clause for it */
} Bounds;

typedef struct {
    guint clauses; /* a bit for each of the bounds */
    guint strays;
    int estimate;
} ClauseSet;

typedef struct {
    const MatchGoal *task;
    GArray *bounds;
    guint *admitted; /* for each point outside, the bounds that let it through */
    guint useful;    /* the bounds that keep some point out */
} MatchSearch;

GPtrArray *shortest_match_keys(const GPtrArray *points, GHashTable *unusable)
{
    static const char *const usual[] = {"op",      "dtype", "opset", "config", "device",
                                        "variant", "suite", "case",  "name"};
    g_autoptr(GHashTable) present = value_set_new();
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    for (guint i = 0; i < points->len; i++)
        FACETS_EACH (facet, ((Point *)points->pdata[i])->facets)
            if (g_hash_table_add(present, (char *)facet.key))
                g_ptr_array_add(others, (char *)facet.key);
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < G_N_ELEMENTS(usual) + others->len && keys->len < MOST_KEYS; i++) {
        const char *key =
            g_intern_string(i < G_N_ELEMENTS(usual) ? usual[i] : others->pdata[i - G_N_ELEMENTS(usual)]);
        bool exists =
            facet_key_is_built_in(key) || (g_hash_table_contains(present, key) && facet_key_is_valid(key));
        if (exists && !(unusable && g_hash_table_contains(unusable, key)) &&
            !g_ptr_array_find(keys, key, NULL))
            g_ptr_array_add(keys, (char *)key);
    }
    return keys;
}

static bool has_any(const Point *point, const char *key, GHashTable *values)
{
    POINT_VALUES_EACH (each, point, key)
        if (g_hash_table_contains(values, each.value))
            return true;
    return false;
}

/* A point with several values needs only one. So the commonest go first. */
static GHashTable *choose_values(const GPtrArray *points, const char *key, const Clause *allowed)
{
    g_autoptr(GHashTable) counts = value_set_new(), chosen = value_set_new();
    for (guint i = 0; i < points->len; i++)
        POINT_VALUES_EACH (each, points->pdata[i], key)
            if (*each.value && (!allowed || clause_accepts(allowed, each.value) == TRUTH_TRUE))
                g_hash_table_insert(
                    counts, (char *)each.value,
                    GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, each.value)) + 1));
    for (guint i = 0; i < points->len; i++) {
        const char *best = "";
        POINT_VALUES_EACH (each, points->pdata[i], key)
            if (GPOINTER_TO_UINT(g_hash_table_lookup(counts, each.value)) >
                GPOINTER_TO_UINT(g_hash_table_lookup(counts, best)))
                best = each.value;
        if (!*best)
            return NULL;
        if (!has_any(points->pdata[i], key, chosen))
            g_hash_table_add(chosen, (char *)best);
    }
    return g_steal_pointer(&chosen);
}

static void add_bounds(MatchSearch *search, const char *key)
{
    const MatchGoal *task = search->task;
    const Clause *old = selector_clause(task->base, key);
    /* A list may name tests that no run has had, which must stay. */
    if ((old && old->patterns->len > 1) || (task->keeps_configs && g_str_equal(key, "config")))
        return;
    Bounds bounds = {key, choose_values(task->inside, key, old), old};
    if (!bounds.values)
        return;
    for (guint i = 0; i < task->outside->len; i++) {
        bool admits = has_any(task->outside->pdata[i], key, bounds.values);
        search->admitted[i] |= (guint)admits << search->bounds->len;
        search->useful |= (guint)!admits << search->bounds->len;
    }
    g_array_append_val(search->bounds, bounds);
}

static void add_clause(const MatchSearch *search, guint clauses, guint index, Selector *match)
{
    const Bounds *bounds = &g_array_index(search->bounds, Bounds, index);
    const Clause *old = selector_clause(search->task->base, bounds->key);
    bool takes_range =
        g_str_equal(bounds->key, "opset") && (!old || ((Pattern *)old->patterns->pdata[0])->range);
    g_autoptr(GHashTable) barred = takes_range ? value_set_new() : NULL;
    for (guint i = 0; barred && i < search->task->outside->len; i++)
        if ((search->admitted[i] & clauses) == (clauses & ~(1U << index)))
            POINT_VALUES_EACH (each, search->task->outside->pdata[i], bounds->key)
                g_hash_table_add(barred, (char *)each.value);
    match_add_values(match, bounds->key, bounds->values, barred, old);
}

static Selector *build_match(const MatchSearch *search, guint clauses)
{
    g_autoptr(Selector) found = selector_new();
    for (guint i = 0; i < search->bounds->len; i++)
        if (clauses & 1U << i)
            add_clause(search, clauses, i, found);
    Selector *match = selector_new();
    for (guint i = 0; i < search->task->base->clauses->len; i++) {
        const Clause *old = selector_at(search->task->base, i), *new = selector_clause(found, old->key);
        selector_add_clause(match, new ? new : old);
    }
    for (guint i = 0; i < found->clauses->len; i++)
        if (!selector_clause(match, selector_at(found, i)->key))
            selector_add_clause(match, selector_at(found, i));
    return match;
}

static int compare_estimates(const void *a, const void *b)
{
    return ((const ClauseSet *)a)->estimate - ((const ClauseSet *)b)->estimate;
}

static GArray *rank_attempts(const MatchSearch *search)
{
    guint sets = 1U << search->bounds->len;
    g_autofree guint *through = g_new0(guint, sets);
    const PointIndex *index = search->task->index;
    for (guint i = 0; i < search->task->outside->len; i++)
        through[search->admitted[i]] += index ? point_index_count(index, i) : 1;
    /* Now each set counts the points that all its clauses let through. */
    for (guint bit = 1; bit < sets; bit <<= 1)
        for (guint set = 0; set < sets; set++)
            through[set] += set & bit ? 0 : through[set | bit];
    GArray *attempts = g_array_new(FALSE, FALSE, sizeof(ClauseSet));
    for (guint set = 1; set < sets; set++) {
        ClauseSet attempt = {set, through[set],
                             (int)g_bit_storage(through[set]) * COST_OF_NAME * !!through[set]};
        for (guint i = 0; i < search->bounds->len; i++) {
            const Bounds *bounds = &g_array_index(search->bounds, Bounds, i);
            int values = g_str_equal(bounds->key, "opset") ? 1 : (int)g_hash_table_size(bounds->values);
            attempt.estimate +=
                set & 1U << i ? COST_OF_CLAUSE * !bounds->replaces + values * match_value_cost(bounds->key)
                              : 0;
        }
        bool is_useful = !(set & ~search->useful) || search->task->needs_clause;
        if (is_useful && __builtin_popcount(set) <= MOST_CLAUSES &&
            attempt.strays <= MAX(STRAYS_ALWAYS_TRIED, search->task->inside->len))
            g_array_append_val(attempts, attempt);
    }
    g_array_sort(attempts, compare_estimates);
    /* The estimate flatters sets that need exceptions, so the best one that needs none is always tried. */
    guint whole = 0;
    while (whole < attempts->len && g_array_index(attempts, ClauseSet, whole).strays)
        whole++;
    if (whole < attempts->len)
        g_array_prepend_vals(attempts, (ClauseSet[]){g_array_index(attempts, ClauseSet, whole)}, 1);
    g_array_set_size(attempts, MIN(attempts->len, MOST_TRIED));
    if (!search->task->needs_clause)
        g_array_append_vals(attempts, &(ClauseSet){0}, 1);
    return attempts;
}

/* The points outside that all of these clauses let through. */
static GPtrArray *find_strays(const MatchSearch *search, guint clauses)
{
    const MatchGoal *task = search->task;
    GPtrArray *strays = g_ptr_array_new();
    for (guint i = 0; i < task->outside->len; i++) {
        if ((search->admitted[i] & clauses) != clauses)
            continue;
        if (task->index)
            point_index_list(task->index, i, strays);
        else
            g_ptr_array_add(strays, task->outside->pdata[i]);
    }
    return strays;
}

static void bounds_clear(void *bounds)
{
    g_hash_table_unref(((Bounds *)bounds)->values);
}

Selector *shortest_match_find(const MatchGoal *task, GPtrArray *excepts)
{
    g_autoptr(GArray) bounds = g_array_new(FALSE, FALSE, sizeof(Bounds));
    g_autofree guint *admitted = g_new0(guint, task->outside->len + 1);
    MatchSearch search = {task, bounds, admitted};
    g_array_set_clear_func(bounds, bounds_clear);
    for (guint i = 0; task->may_restrict && task->inside->len && i <= task->keys->len; i++)
        add_bounds(&search, i < task->keys->len ? task->keys->pdata[i] : "test");
    g_autoptr(GArray) attempts = rank_attempts(&search);
    g_autoptr(Selector) best = NULL;
    g_autoptr(GPtrArray) best_excepts = NULL;
    int least = G_MAXINT;
    for (guint a = 0; a < attempts->len; a++) {
        guint clauses = g_array_index(attempts, ClauseSet, a).clauses;
        g_autoptr(Selector) match = build_match(&search, clauses);
        int cost = match_cost(match);
        if (cost >= least)
            continue;
        g_autoptr(GPtrArray) strays = find_strays(&search, clauses);
        g_autoptr(GPtrArray) needed = g_ptr_array_new_with_free_func((GDestroyNotify)selector_free);
        cost += shortest_except_find(task, strays, needed);
        if (cost >= least)
            continue;
        least = cost;
        g_clear_pointer(&best, selector_free);
        g_clear_pointer(&best_excepts, g_ptr_array_unref);
        best = g_steal_pointer(&match);
        best_excepts = g_steal_pointer(&needed);
    }
    while (best_excepts && best_excepts->len)
        g_ptr_array_add(excepts, g_ptr_array_steal_index(best_excepts, 0));
    return g_steal_pointer(&best);
}
