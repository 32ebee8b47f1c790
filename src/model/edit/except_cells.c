#include "model/edit/except_cells.h"

#include "base/text.h"
#include "model/edit/match_cost.h"
#include "model/edit/shortest_except.h"
#include "model/edit/shortest_match.h"
#include "model/edit/tag_bounds.h"

/* The cells that are freed by one selector of environments. */
typedef struct {
    Selector *place;
    GPtrArray *cells;
    GHashTable *tests; /* their numbers */
} CellGroup;

static void cell_group_free(void *data)
{
    CellGroup *group = data;
    selector_free(group->place);
    g_ptr_array_unref(group->cells);
    g_hash_table_unref(group->tests);
    g_free(group);
}

static void add_bound(Selector *selector, const TagBound *bound)
{
    g_autofree char *value = tag_bound_value(bound);
    if (bound->relation == RELATION_EQUAL) {
        selector_add(selector, bound->key, PATTERN_EXACT, value, NULL);
        return;
    }
    g_autofree char *range = g_strconcat(relation_symbols[bound->relation], value, NULL);
    selector_add(selector, bound->key, PATTERN_RANGE, range, NULL);
}

/* A selector for the environment of this cell, and for none in which its test stays; or NULL. */
static Selector *select_environment(const NarrowRules *rules, const Cell *cell, const GPtrArray *staying)
{
    const Environment *own = cell->environment;
    g_autoptr(GPtrArray) others = cells_environments(staying);
    bool needs_config = rules->keeps_configs && !g_str_equal(own->config, DEFAULT_CONFIG);
    for (guint i = others->len; i-- > 0;) {
        if (((Environment *)others->pdata[i])->config != own->config) {
            g_ptr_array_remove_index(others, i);
            needs_config = true;
        }
    }
    g_autoptr(GArray) bounds = tag_bounds_from(own, others);
    if (others->len)
        return NULL;
    Selector *selector = selector_new();
    if (needs_config)
        selector_add(selector, "config", PATTERN_EXACT, own->config, NULL);
    for (guint i = 0; i < bounds->len; i++) {
        const TagBound *bound = &g_array_index(bounds, TagBound, i);
        /* The patterns of a clause are alternatives, so a version with two limits is given exactly. */
        guint limits = 0;
        for (guint j = 0; j < bounds->len; j++)
            limits += g_str_equal(g_array_index(bounds, TagBound, j).key, bound->key);
        if (limits == 1)
            add_bound(selector, bound);
        else if (!selector_clause(selector, bound->key))
            selector_add(selector, bound->key, PATTERN_EXACT, facets_get(own->tags, bound->key), NULL);
    }
    return selector;
}

/* The cells of `test`. `cursor` only moves forward. */
static GPtrArray *cells_of_test(const GPtrArray *cells, guint32 test, guint *cursor)
{
    while (*cursor < cells->len && ((Cell *)cells->pdata[*cursor])->test < test)
        (*cursor)++;
    GPtrArray *own = g_ptr_array_new();
    for (guint i = *cursor; i < cells->len && ((Cell *)cells->pdata[i])->test == test; i++)
        g_ptr_array_add(own, cells->pdata[i]);
    return own;
}

static GPtrArray *group_by_place(const GPtrArray *to_free, const GPtrArray *staying, const NarrowRules *rules)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func(cell_group_free);
    g_autoptr(GHashTable) by_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint cursor = 0;
    for (guint i = 0; i < to_free->len; i++) {
        Cell *cell = to_free->pdata[i];
        g_autoptr(GPtrArray) own = cells_of_test(staying, cell->test, &cursor);
        g_autoptr(Selector) place = select_environment(rules, cell, own);
        if (!place)
            continue;
        g_autofree char *words = selector_describe(place);
        CellGroup *group = g_hash_table_lookup(by_words, words);
        if (!group) {
            group = g_new(CellGroup, 1);
            *group = (CellGroup){.place = g_steal_pointer(&place),
                                 .cells = g_ptr_array_new(),
                                 .tests = g_hash_table_new(NULL, NULL)};
            g_ptr_array_add(groups, group);
            g_hash_table_insert(by_words, g_steal_pointer(&words), group);
        }
        g_ptr_array_add(group->cells, cell);
        g_hash_table_add(group->tests, GUINT_TO_POINTER(cell->test));
    }
    return groups;
}

/* Gives the cost of the exceptions that take the group's tests out. `others` gets the points that stay. */
static int find_excepts(const HistoryIndex *index, const CellGroup *group, const Narrowing *narrowing,
                        GPtrArray *others, GPtrArray *excepts)
{
    g_autoptr(GPtrArray) freed = g_ptr_array_new();
    for (guint i = 0; i < narrowing->kept->len; i++) {
        Point *point = narrowing->kept->pdata[i];
        g_ptr_array_add(g_hash_table_contains(group->tests, GUINT_TO_POINTER(point->number)) ? freed : others,
                        point);
    }
    g_autoptr(GPtrArray) keys = narrowing->spares_unseen
                                    ? g_ptr_array_new()
                                    : shortest_match_keys(narrowing->kept, index->keys.unsure);
    /* The place says which config is meant. */
    g_ptr_array_remove(keys, (char *)g_intern_static_string("config"));
    return shortest_except_find(&(MatchGoal){.inside = others, .keys = keys}, freed, excepts);
}

/* The opposite of a place that is a single tag, which every environment has; else NULL. */
static Condition *anywhere_but(const Selector *place, const GPtrArray *staying)
{
    if (place->clauses->len != 1)
        return NULL;
    const Clause *clause = selector_at(place, 0);
    for (guint i = 0; i < staying->len; i++)
        if (!facets_get(((Cell *)staying->pdata[i])->environment->tags, clause->key))
            return NULL;
    const Pattern *pattern = clause->patterns->pdata[0];
    if (!pattern->range)
        return condition_compare(clause->key, RELATION_NOT_EQUAL, pattern->text);
    const Bound *bound = &g_array_index(pattern->range, Bound, 0);
    Relation opposite = bound->relation == RELATION_AT_LEAST ? RELATION_LESS : RELATION_GREATER;
    return condition_compare(clause->key, opposite, bound->limit);
}

/* `name in [...]`, or `test in [...]` if a freed test has one of those names. */
static Condition *among_points(const GPtrArray *points, const CellGroup *group, const History *history)
{
    g_autoptr(GPtrArray) names = points_values(points, "name");
    const char *key = "name";
    for (guint i = 0; i < group->cells->len; i++) {
        const char *name = history_test(history, ((Cell *)group->cells->pdata[i])->test)->name;
        if (texts_sorted_have(names, name))
            key = "test";
    }
    g_autoptr(GPtrArray) values = points_values(points, key);
    g_ptr_array_add(values, NULL);
    return condition_among(key, (const char *const *)values->pdata);
}

static void add_excepts(Narrowing *narrowing, GPtrArray *excepts, const Selector *place)
{
    while (excepts->len) {
        Selector *except = g_ptr_array_steal_index(excepts, 0);
        for (guint i = 0; i < place->clauses->len; i++)
            if (!selector_clause(except, selector_at(place, i)->key))
                selector_add_clause(except, selector_at(place, i));
        g_ptr_array_add(narrowing->excepts, except);
    }
}

void except_cells(const HistoryIndex *index, const GPtrArray *to_free, const GPtrArray *staying,
                  const NarrowRules *rules, Edit *edit)
{
    Narrowing *narrowing = &edit->narrowing;
    g_autoptr(GPtrArray) groups = group_by_place(to_free, staying, rules);
    for (guint i = 0; i < groups->len; i++) {
        const CellGroup *group = groups->pdata[i];
        g_autoptr(GPtrArray) others = g_ptr_array_new();
        g_autoptr(GPtrArray) excepts = g_ptr_array_new_with_free_func((GDestroyNotify)selector_free);
        int cost = find_excepts(index, group, narrowing, others, excepts);
        /* Where most tests are freed, it is shorter to name those that stay. */
        bool names_others =
            !rules->keeps_configs && others->len && (int)others->len * COST_OF_NAME * 2 < cost;
        Condition *elsewhere = names_others ? anywhere_but(group->place, staying) : NULL;
        if (elsewhere)
            narrowing->when = condition_and(
                narrowing->when, condition_or(elsewhere, among_points(others, group, index->history)));
        else
            add_excepts(narrowing, excepts, group->place);
        g_ptr_array_extend(narrowing->freed_cells, group->cells, NULL, NULL);
    }
}
