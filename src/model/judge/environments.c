#include "model/judge/environments.h"

#include "model/judge/environment_fate.h"
#include "model/judge/tag_roles.h"

enum { TURNS_OF_TWO_LEGS = 4 };

struct Environments {
    GPtrArray *all;
    GPtrArray *configs;
    GHashTable *by_config; /* of arrays of those that are judged */
    GHashTable *ignored_tags;
    char *unrepeated_tag;
    GArray *memberships; /* by run index */
};

static Membership *membership_of(const Environments *environments, const Run *run)
{
    return &g_array_index(environments->memberships, Membership, run->index);
}

static void membership_clear(void *membership)
{
    g_ptr_array_unref(((Membership *)membership)->legs);
}

static int compare_names(const void *a, const void *b)
{
    const Environment *x = *(Environment *const *)a;
    const Environment *y = *(Environment *const *)b;
    int order = strcmp(x->config, y->config);
    return order ? order : strverscmp(x->name, y->name);
}

static void group_runs(Environments *environments, const History *history)
{
    g_autoptr(GHashTable) by_key =
        g_hash_table_new_full(facets_hash, facets_equal, (GDestroyNotify)facets_free, NULL);
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        g_autoptr(Facets) tags = tags_without(run->tags, environments->ignored_tags);
        g_autoptr(Facets) key = facets_copy(tags);
        facets_add(key, "config", run->config);
        Environment *environment = g_hash_table_lookup(by_key, key);
        if (!environment) {
            environment = environment_new(run->config, g_steal_pointer(&tags));
            g_hash_table_insert(by_key, g_steal_pointer(&key), environment);
            g_ptr_array_add(environments->all, environment);
        }
        environment_add_run(environment, run);
        Membership membership = {.own = environment, .legs = g_ptr_array_new()};
        g_array_append_val(environments->memberships, membership);
    }
    g_ptr_array_sort(environments->all, compare_names);
    for (guint i = 0; i < environments->all->len; i++)
        ((Environment *)environments->all->pdata[i])->index = i;
}

/* The turn of its first ordinary run after that turn, or -1. */
static gint64 find_next_turn(const Environment *environment, gint64 after)
{
    gint64 next = -1;
    for (guint i = 0; i < environment->runs->len; i++) {
        const Run *run = environment->runs->pdata[i];
        gint64 turn = run->standing.pass_turn;
        if (run->kind == RUN_RESULTS && turn > after && (next < 0 || turn < next))
            next = turn;
    }
    return next;
}

/* Whether each has had an ordinary run after one of the other's, and then again. */
static bool keep_taking_turns(const Environment *a, const Environment *b)
{
    const Environment *pair[] = {a, b};
    for (int first = 0; first < 2; first++) {
        gint64 turn = find_next_turn(pair[first], -1);
        for (int step = 1; step < TURNS_OF_TWO_LEGS && turn >= 0; step++)
            turn = find_next_turn(pair[(first + step) % 2], turn);
        if (turn >= 0)
            return true;
    }
    return false;
}

/* A config that ran only on other branches must still agree, so that alone does not set its legs aside. */
static EnvironmentState find_first_state(const Environment *environment, const GPtrArray *all)
{
    bool fits = false;
    for (guint i = 0; i < all->len; i++) {
        const Environment *other = all->pdata[i];
        if (!other->runs->len || other->config != environment->config)
            continue;
        if (!environment->runs->len)
            return ENVIRONMENT_ELSEWHERE;
        if (!environment_fits(environment, other))
            continue;
        /* `os=linux` beside `os=linux cuda=12` is a leg of its own. A run with no tags at all names none. */
        if (!facets_is_empty(environment->tags) && keep_taking_turns(environment, other))
            return ENVIRONMENT_LIVE;
        fits = true;
    }
    return fits ? ENVIRONMENT_UNDERTAGGED : ENVIRONMENT_LIVE;
}

/* For each live environment that the run fits, the generation that was the newest at its turn. */
static void find_fitting_legs(const Environments *environments, const Run *run, GPtrArray *legs)
{
    const Environment *own = membership_of(environments, run)->own;
    for (guint i = 0; i < environments->all->len; i++) {
        Environment *leg = environments->all->pdata[i];
        if (leg->current->state != ENVIRONMENT_LIVE || !environment_fits(own, leg))
            continue;
        guint place = 0;
        while (place < legs->len && ((Environment *)legs->pdata[place])->current != leg->current)
            place++;
        if (place == legs->len) {
            g_ptr_array_add(legs, leg);
            continue;
        }
        const Environment *rival = legs->pdata[place];
        const Environment *newer = leg->generation < rival->generation ? leg : rival;
        const Environment *older = newer == leg ? rival : leg;
        legs->pdata[place] = (Environment *)(newer->first_turn < run->standing.pass_turn ? newer : older);
    }
}

static bool fits_a_live_one(const Environment *environment, const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const Environment *other = all->pdata[i];
        if (other->current->state == ENVIRONMENT_LIVE && environment_fits(environment, other))
            return true;
    }
    return false;
}

static bool fits_an_undertagged_one(const Environment *environment, const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const Environment *other = all->pdata[i];
        if (other->state == ENVIRONMENT_UNDERTAGGED && environment_fits(environment, other))
            return true;
    }
    return false;
}

/* Where all that it fitted have ended, an undertagged environment stands by itself. Returns whether any did.
 */
static bool release_orphans(const GPtrArray *all)
{
    bool has_released = false;
    for (guint i = 0; i < all->len; i++) {
        Environment *environment = all->pdata[i];
        if (environment->state != ENVIRONMENT_UNDERTAGGED || fits_a_live_one(environment, all) ||
            fits_an_undertagged_one(environment, all))
            continue;
        environment->state = ENVIRONMENT_LIVE;
        has_released = true;
    }
    return has_released;
}

static void decide_states(const GPtrArray *all, const Registry *registry)
{
    for (guint i = 0; i < all->len; i++) {
        Environment *environment = all->pdata[i];
        environment->state = find_first_state(environment, all);
    }
    do
        environments_decide_fates(all, registry);
    while (release_orphans(all));
}

static void place_run(Environments *environments, const Run *run)
{
    Membership *membership = membership_of(environments, run);
    if (membership->own->state == ENVIRONMENT_UNDERTAGGED) {
        find_fitting_legs(environments, run, membership->legs);
        membership->fit = membership->legs->len == 1 ? FIT_ONLY : FIT_AMBIGUOUS;
    } else if (environment_is_judged(membership->own->current)) {
        g_ptr_array_add(membership->legs, (Environment *)membership->own);
    }
}

static void find_minor_ones(const Environments *environments, const History *history)
{
    g_autoptr(GHashTable) regular = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) regular_configs = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        const Membership *membership = membership_of(environments, run);
        bool is_by_verify = run->kind == RUN_VERIFY || (run->kind == RUN_LIST && run->lifted);
        for (guint j = 0; j < membership->legs->len && !is_by_verify; j++) {
            const Environment *environment = ((Environment *)membership->legs->pdata[j])->current;
            if (environment->state == ENVIRONMENT_LIVE) {
                g_hash_table_add(regular, (Environment *)environment);
                g_hash_table_add(regular_configs, (char *)environment->config);
            }
        }
    }
    for (guint i = 0; i < environments->all->len; i++) {
        Environment *environment = environments->all->pdata[i];
        environment->is_minor = !g_hash_table_contains(regular, environment) &&
                                g_hash_table_contains(regular_configs, environment->config);
    }
}

static GPtrArray *list_of_config(const Environments *environments, const char *config)
{
    GPtrArray *list = g_hash_table_lookup(environments->by_config, config);
    if (!list) {
        list = g_ptr_array_new();
        g_hash_table_insert(environments->by_config, (char *)config, list);
    }
    return list;
}

static void list_configs(Environments *environments, const Registry *registry, const History *history)
{
    for (guint i = 0; i < environments->all->len; i++) {
        Environment *environment = environments->all->pdata[i];
        if (environment_is_judged(environment))
            g_ptr_array_add(list_of_config(environments, environment->config), environment);
    }
    GPtrArray *configs = g_ptr_array_copy(registry->configs, NULL, NULL);
    for (guint i = 0; !registry->configs->len && i < history_run_count(history); i++) {
        const char *config = history_run(history, i)->config;
        if (list_of_config(environments, config)->len && !g_ptr_array_find(configs, config, NULL))
            g_ptr_array_add(configs, (char *)config);
    }
    if (!configs->len)
        g_ptr_array_add(configs, (char *)g_intern_static_string(DEFAULT_CONFIG));
    environments->configs = configs;
}

Environments *environments_new(const Registry *registry, const History *history)
{
    Environments *environments = g_new0(Environments, 1);
    environments->all = g_ptr_array_new_with_free_func((GDestroyNotify)environment_free);
    environments->by_config = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    environments->ignored_tags = tags_find_ignored(registry, history);
    environments->unrepeated_tag = tags_find_unrepeated(history, environments->ignored_tags);
    environments->memberships = g_array_new(FALSE, FALSE, sizeof(Membership));
    g_array_set_clear_func(environments->memberships, membership_clear);
    group_runs(environments, history);
    decide_states(environments->all, registry);
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        place_run(environments, run);
        Environment *home = (Environment *)environments_home_of(environments, run);
        if (home && run_counts(run) && run->kind != RUN_LIST)
            home->newest_at = MAX(home->newest_at, run_likely_time(run));
    }
    find_minor_ones(environments, history);
    list_configs(environments, registry, history);
    return environments;
}

void environments_free(Environments *environments)
{
    g_ptr_array_unref(environments->all);
    g_ptr_array_unref(environments->configs);
    g_hash_table_unref(environments->by_config);
    g_hash_table_unref(environments->ignored_tags);
    g_array_unref(environments->memberships);
    g_free(environments->unrepeated_tag);
    g_free(environments);
}

const GPtrArray *environments_all(const Environments *environments)
{
    return environments->all;
}

GPtrArray *environments_configs(const Environments *environments)
{
    return environments->configs;
}

const GPtrArray *environments_in(Environments *environments, const char *config)
{
    GPtrArray *list = list_of_config(environments, config);
    if (!list->len) {
        Environment *unheard = environment_new(config, facets_new());
        unheard->index = environments->all->len;
        g_ptr_array_add(environments->all, unheard);
        g_ptr_array_add(list, unheard);
    }
    return list;
}

const char *environments_unrepeated_tag(const Environments *environments)
{
    return environments->unrepeated_tag;
}

const Membership *environments_membership(const Environments *environments, const Run *run)
{
    return membership_of(environments, run);
}

const Environment *environments_home_of(const Environments *environments, const Run *run)
{
    const Membership *membership = membership_of(environments, run);
    if (membership->legs->len != 1)
        return NULL;
    return ((Environment *)membership->legs->pdata[0])->current;
}
