#include "model/edit/shortest_except.h"

#include "base/text.h"
#include "model/edit/match_cost.h"

enum { MOST_BY_FACETS = 8 };

/* The points that have one value of the first facet, by their values of the second. */
typedef struct {
    GHashTable *barred; /* those of the points that stay */
    GHashTable *free;
    int points;
} Slice;

static void slice_free(void *data)
{
    Slice *slice = data;
    g_hash_table_unref(slice->barred);
    g_hash_table_unref(slice->free);
    g_free(slice);
}

static Slice *slice_at(GTree *slices, const char *value)
{
    Slice *slice = g_tree_lookup(slices, value);
    if (!slice)
        g_tree_insert(slices, g_strdup(value),
                      slice = g_memdup2(&(Slice){value_set_new(), value_set_new()}, sizeof *slice));
    return slice;
}

static void sort_into(Slice *slice, const Point *point, const char *key, bool stays)
{
    bool found = false;
    POINT_VALUES_EACH (each, point, key) {
        if (stays) {
            g_hash_table_add(slice->barred, (char *)each.value);
        } else if (!found && !g_hash_table_contains(slice->barred, each.value)) {
            g_hash_table_add(slice->free, (char *)each.value);
            found = true;
        }
    }
    slice->points += found;
}

static void sort_points(GTree *slices, const GPtrArray *points, const char *first, const char *second,
                        bool stay)
{
    for (guint i = 0; i < points->len; i++) {
        if (!first)
            sort_into(slice_at(slices, ""), points->pdata[i], second, stay);
        else
            POINT_VALUES_EACH (each, points->pdata[i], first)
                sort_into(slice_at(slices, each.value), points->pdata[i], second, stay);
    }
}

typedef struct {
    Selector *selector;
    int saving; /* against naming its points */
} Choice;

static void try_keys(const MatchGoal *task, const GPtrArray *strays, const char *first, const char *second,
                     Choice *best)
{
    g_autoptr(GTree) slices = text_tree_new(slice_free);
    sort_points(slices, task->inside, first, second, true);
    sort_points(slices, strays, first, second, false);
    for (GTreeNode *node = g_tree_node_first(slices); node; node = g_tree_node_next(node)) {
        const Slice *slice = g_tree_node_value(node);
        int by_name = slice->points * COST_OF_NAME +
                      (slice->points == (int)strays->len ? COST_OF_CLAUSE + COST_OF_EXCEPT : 0);
        if (!slice->points || by_name <= best->saving)
            continue;
        g_autoptr(Selector) selector = selector_new();
        if (first)
            selector_add(selector, first, PATTERN_EXACT, g_tree_node_key(node), NULL);
        match_add_values(selector, second, slice->free, slice->barred, false);
        int saving = by_name - match_cost(selector) - COST_OF_EXCEPT;
        if (saving > best->saving) {
            g_clear_pointer(&best->selector, selector_free);
            *best = (Choice){g_steal_pointer(&selector), saving};
        }
    }
}

static Selector *choose_by_facets(const MatchGoal *task, const GPtrArray *strays)
{
    Choice best = {0};
    for (guint i = 0; i <= task->keys->len; i++) {
        const char *first = i ? task->keys->pdata[i - 1] : NULL;
        for (guint j = 0; j < task->keys->len && (!first || match_value_cost(first) < COST_OF_NAME); j++)
            if (j + 1 != i)
                try_keys(task, strays, first, task->keys->pdata[j], &best);
    }
    return best.selector;
}

static void drop_matched(GPtrArray *points, const Selector *selector)
{
    guint left = 0;
    for (guint i = 0; i < points->len; i++) {
        Subject subject = point_subject(points->pdata[i]);
        if (selector_matches(selector, &subject) != TRUTH_TRUE)
            points->pdata[left++] = points->pdata[i];
    }
    g_ptr_array_set_size(points, (gint)left);
}

/* Names the strays that `key` tells from the points that stay, in `config` or, for NULL, in every one. */
static void except_named(const MatchGoal *task, GPtrArray *strays, const char *key, const char *config,
                         GPtrArray *excepts)
{
    g_autoptr(GTree) slices = text_tree_new(slice_free);
    sort_points(slices, task->inside, config ? "config" : NULL, key, true);
    sort_points(slices, strays, config ? "config" : NULL, key, false);
    const Slice *slice = slice_at(slices, text_or(config, ""));
    guint left = 0;
    for (guint i = 0; i < strays->len; i++) {
        Subject subject = point_subject(strays->pdata[i]);
        if ((config && !g_str_equal(config, subject.config)) ||
            !g_hash_table_contains(slice->free, subject_get(&subject, key)))
            strays->pdata[left++] = strays->pdata[i];
    }
    g_ptr_array_set_size(strays, (gint)left);
    if (!slice->points)
        return;
    Selector *selector = selector_new();
    match_add_values(selector, key, slice->free, NULL, false);
    if (config)
        selector_add(selector, "config", PATTERN_EXACT, config, NULL);
    g_ptr_array_add(excepts, selector);
}

int shortest_except_find(const MatchGoal *task, GPtrArray *strays, GPtrArray *excepts)
{
    for (Selector *chosen;
         strays->len && excepts->len < MOST_BY_FACETS && (chosen = choose_by_facets(task, strays));) {
        g_ptr_array_add(excepts, chosen);
        drop_matched(strays, chosen);
    }
    g_autoptr(GPtrArray) configs = points_values(strays, "config");
    for (guint i = 0; i <= configs->len; i++) {
        if (task->keys->len)
            except_named(task, strays, "name", i ? configs->pdata[i - 1] : NULL, excepts);
        except_named(task, strays, "test", i ? configs->pdata[i - 1] : NULL, excepts);
    }
    int cost = 0;
    for (guint i = 0; i < excepts->len; i++)
        cost += COST_OF_EXCEPT + match_cost(excepts->pdata[i]);
    return cost;
}
