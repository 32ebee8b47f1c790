#include "model/judge/environment_fate.h"

#include "base/order.h"

static GPtrArray *select_live(const GPtrArray *environments)
{
    GPtrArray *live = g_ptr_array_new();
    for (guint i = 0; i < environments->len; i++) {
        Environment *environment = environments->pdata[i];
        if (environment->state == ENVIRONMENT_LIVE)
            g_ptr_array_add(live, environment);
    }
    return live;
}

static bool has_tag_with_support(const Environment *environment, const Policy *policy, Truth support)
{
    FACETS_EACH (tag, environment->tags) {
        const GArray *range = g_hash_table_lookup(policy->supported, tag.key);
        if (range && range_contains(range, tag.key, tag.value) == support)
            return true;
    }
    return false;
}

/* Without a supported sibling it is all that is known of, say, its operating system, and it stays. */
static bool is_unsupported(const Environment *environment, const GPtrArray *live, const Policy *policy)
{
    if (!has_tag_with_support(environment, policy, TRUTH_FALSE))
        return false;
    for (guint i = 0; i < live->len; i++) {
        const Environment *other = live->pdata[i];
        if (environment_is_sibling(environment, other) && !has_tag_with_support(other, policy, TRUTH_FALSE))
            return true;
    }
    return false;
}

static int compare_values(const Environment *a, const Environment *b, const char *key)
{
    int order = 0;
    version_compare(key, facets_get(a->tags, key), facets_get(b->tags, key), &order);
    return order;
}

/* A version that `policy.supported` speaks of is never replaced by silence. */
static bool has_higher_versions(const Environment *newer, const Environment *older, const Policy *policy)
{
    FACETS_EACH (tag, older->tags) {
        if (facets_have(newer->tags, tag.key, tag.value))
            continue;
        if (g_hash_table_contains(policy->supported, tag.key) || compare_values(newer, older, tag.key) < 0)
            return false;
    }
    return true;
}

static bool ran_side_by_side(const Environment *a, const Environment *b)
{
    if (a->first_turn < b->last_turn && b->first_turn < a->last_turn)
        return true;
    for (guint i = 0; i < a->runs->len; i++)
        for (guint j = 0; j < b->runs->len; j++)
            if (run_has_same_code(a->runs->pdata[i], b->runs->pdata[j]))
                return true;
    return false;
}

static bool lies_between(const Environment *middle, const Environment *older, const Environment *newer)
{
    FACETS_EACH (tag, older->tags)
        if (compare_values(older, middle, tag.key) < 0 && compare_values(middle, newer, tag.key) <= 0)
            return true;
    return false;
}

/* With legs for Python 3.9 and 3.12, the arrival of 3.13 says nothing about 3.9. */
static bool would_cross_a_leg(const Environment *older, const Environment *newer, const GPtrArray *live)
{
    for (guint i = 0; i < live->len; i++) {
        const Environment *other = live->pdata[i];
        if (ran_side_by_side(older, other) && environment_is_sibling(older, other) &&
            lies_between(other, older, newer))
            return true;
    }
    return false;
}

static bool has_run_that_counts(const Environment *environment, RunKind kind)
{
    for (guint i = 0; i < environment->runs->len; i++) {
        const Run *run = environment->runs->pdata[i];
        if (run->kind == kind && run_counts(run))
            return true;
    }
    return false;
}

/* That `verify` ran on a machine with newer versions says nothing about those of CI. */
static bool can_replace(const Environment *newer, const Environment *older)
{
    if (has_run_that_counts(newer, RUN_RESULTS))
        return true;
    return has_run_that_counts(newer, RUN_VERIFY) && !has_run_that_counts(older, RUN_RESULTS);
}

static Environment *find_successor(const Environment *older, const GPtrArray *live, const Policy *policy)
{
    for (guint i = 0; i < live->len; i++) {
        Environment *newer = live->pdata[i];
        if (newer->first_turn < older->last_turn || !environment_is_sibling(older, newer))
            continue;
        if (has_higher_versions(newer, older, policy) && can_replace(newer, older) &&
            !ran_side_by_side(older, newer) && !would_cross_a_leg(older, newer, live))
            return newer;
    }
    return NULL;
}

static int compare_arrivals(const void *a, const void *b)
{
    return order_numbers((*(Environment *const *)a)->first_turn, (*(Environment *const *)b)->first_turn);
}

static void find_upgrades(const GPtrArray *environments, const Policy *policy)
{
    g_autoptr(GPtrArray) live = select_live(environments);
    g_ptr_array_sort(live, compare_arrivals);
    for (guint i = 0; i < live->len; i++) {
        Environment *environment = live->pdata[i];
        environment->successor = environment->runs->len ? find_successor(environment, live, policy) : NULL;
        if (environment->successor)
            environment->state = ENVIRONMENT_UPGRADED;
    }
    for (guint i = 0; i < environments->len; i++) {
        Environment *environment = environments->pdata[i];
        while (environment->current->successor) {
            environment->current = environment->current->successor;
            environment->generation++;
        }
    }
}

static int compare_times_newest_first(const void *a, const void *b)
{
    return order_numbers(*(const gint64 *)b, *(const gint64 *)a);
}

/* When the ordinary runs of `config`, or of any config for NULL, took place. Newest first. */
static GArray *list_result_times(const GPtrArray *environments, const char *config)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (guint i = 0; i < environments->len; i++) {
        const Environment *environment = environments->pdata[i];
        if (config && environment->config != config)
            continue;
        for (guint j = 0; j < environment->runs->len; j++) {
            const Run *run = environment->runs->pdata[j];
            gint64 at = run_likely_time(run);
            if (run->kind == RUN_RESULTS && run_counts(run))
                g_array_append_val(times, at);
        }
    }
    g_array_sort(times, compare_times_newest_first);
    return times;
}

/* After a pause of all legs, the first to report must not retire the rest. */
static bool has_been_silent(const Environment *environment, const GArray *times, const Policy *policy)
{
    if (times->len < policy->min_passes)
        return false;
    gint64 deadline = environment->heard_at + policy->max_age_days * G_TIME_SPAN_DAY;
    return g_array_index(times, gint64, 0) > deadline &&
           g_array_index(times, gint64, policy->min_passes - 1) > environment->heard_at;
}

/* Whether it has no supported version, or one that still runs has the same. */
static bool may_be_forgotten(const Environment *silent, const GPtrArray *live, const Policy *policy)
{
    if (!has_tag_with_support(silent, policy, TRUTH_TRUE))
        return true;
    for (guint i = 0; i < live->len; i++) {
        const Environment *other = live->pdata[i];
        bool has_its_versions = true;
        FACETS_EACH (tag, silent->tags)
            if (g_hash_table_contains(policy->supported, tag.key))
                has_its_versions &= facets_have(other->tags, tag.key, tag.value);
        if (has_its_versions)
            return true;
    }
    return false;
}

static void find_silent(const GPtrArray *environments, const Registry *registry)
{
    g_autoptr(GPtrArray) candidates = select_live(environments);
    /* A listed config never retires, so its legs are measured against each other. */
    for (guint i = 0; i < MAX(registry->configs->len, 1); i++) {
        const char *config = registry->configs->len ? registry->configs->pdata[i] : NULL;
        g_autoptr(GArray) times = list_result_times(environments, config);
        for (guint j = 0; j < candidates->len; j++) {
            Environment *environment = candidates->pdata[j];
            if ((!config || environment->config == config) &&
                has_been_silent(environment, times, &registry->policy))
                environment->state = ENVIRONMENT_RETIRED;
        }
    }
    g_autoptr(GPtrArray) live = select_live(environments);
    for (guint i = 0; i < candidates->len; i++) {
        Environment *environment = candidates->pdata[i];
        if (environment->state == ENVIRONMENT_RETIRED &&
            !may_be_forgotten(environment, live, &registry->policy))
            environment->state = ENVIRONMENT_DORMANT;
    }
}

void environments_decide_fates(const GPtrArray *environments, const Registry *registry)
{
    g_autoptr(GPtrArray) live = select_live(environments);
    for (guint i = 0; i < live->len; i++) {
        Environment *environment = live->pdata[i];
        if (is_unsupported(environment, live, &registry->policy))
            environment->state = ENVIRONMENT_UNSUPPORTED;
    }
    find_upgrades(environments, &registry->policy);
    find_silent(environments, registry);
}
