#include "model/judge/tag_roles.h"

#include "base/order.h"

enum {
    MOST_DIGITS = 18,
    /* Smaller numbers that repeat or skip are more likely a version, such as node=20. */
    LEAST_LARGE_COUNT = 100,
    LEAST_VALUES_OF_PATTERN = 3,
};

/* These describe an environment, whatever their values look like. */
static const char *const telling_keys[] = {"os", "arch", "python", "cuda", "opset", NULL};

typedef struct {
    guint64 value;
    const Run *run;
} Count;

static int compare_tags(const void *a, const void *b)
{
    const Facet *x = a;
    const Facet *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : strcmp(x->value, y->value);
}

Facets *tags_without(const Facets *tags, GHashTable *ignored)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Facet));
    FACETS_EACH (tag, tags)
        if (!g_hash_table_contains(ignored, tag.key))
            g_array_append_val(kept, tag);
    g_array_sort(kept, compare_tags);
    Facets *sorted = facets_new();
    for (guint i = 0; i < kept->len; i++)
        facets_add(sorted, g_array_index(kept, Facet, i).key, g_array_index(kept, Facet, i).value);
    return sorted;
}

static bool is_integer(const char *text)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    return digits > 0 && digits <= MOST_DIGITS && !text[digits];
}

/* The keys whose every value is an integer. */
static GHashTable *find_integer_keys(const History *history)
{
    GHashTable *keys = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) others = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < history_run_count(history); i++) {
        FACETS_EACH (tag, history_run(history, i)->tags) {
            if (!is_integer(tag.value)) {
                g_hash_table_add(others, (char *)tag.key);
                g_hash_table_remove(keys, tag.key);
            } else if (!g_hash_table_contains(others, tag.key)) {
                g_hash_table_add(keys, (char *)tag.key);
            }
        }
    }
    return keys;
}

/* The values of `key`, in an array of Count for each leg. Legs are told apart without the keys in `unsure`.
 */
static GHashTable *collect_counts(const History *history, const char *key, GHashTable *unsure)
{
    GHashTable *by_leg =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        const char *value = facets_get(run->tags, key);
        if (!value)
            continue;
        g_autoptr(Facets) tags = tags_without(run->tags, unsure);
        facets_add(tags, "config", run->config);
        g_autofree char *leg = facets_describe(tags);
        GArray *counts = g_hash_table_lookup(by_leg, leg);
        if (!counts) {
            counts = g_array_new(FALSE, FALSE, sizeof(Count));
            g_hash_table_insert(by_leg, g_steal_pointer(&leg), counts);
        }
        Count count = {.value = g_ascii_strtoull(value, NULL, 10), .run = run};
        g_array_append_val(counts, count);
    }
    return by_leg;
}

static int compare_counts(const void *a, const void *b)
{
    const Count *x = a;
    const Count *y = b;
    if (x->value != y->value)
        return order_numbers((gint64)x->value, (gint64)y->value);
    return order_numbers(run_latest_time(x->run), run_latest_time(y->run));
}

/* What the values of one leg look like, in rising order. */
typedef struct {
    guint values;
    bool goes_back;         /* a higher value came before a lower one */
    bool skips_on_one_tree; /* as in a matrix of 18, 20 and 22 */
} CountPattern;

static CountPattern find_pattern(GArray *counts)
{
    g_array_sort(counts, compare_counts);
    CountPattern pattern = {.values = 1};
    for (guint i = 1; i < counts->len; i++) {
        const Count *count = &g_array_index(counts, Count, i);
        const Count *previous = count - 1;
        pattern.values += count->value != previous->value;
        pattern.goes_back |= run_latest_time(count->run) < run_latest_time(previous->run);
        pattern.skips_on_one_tree |=
            count->value > previous->value + 1 && run_has_same_code(count->run, previous->run);
    }
    return pattern;
}

static bool is_named_as_counter(const char *key)
{
    return g_regex_match_simple("(?i)build|pipeline|attempt|number|(^|[._-])(run|job|id|no|num)($|[._-])",
                                key, 0, 0);
}

/* Unknown while there is only one value. */
static Truth counts_up(const char *key, GArray *counts)
{
    CountPattern pattern = find_pattern(counts);
    /* Builds can end out of order, and run again. */
    if (is_named_as_counter(key) && (!pattern.goes_back || pattern.values * 2 > counts->len))
        return TRUTH_TRUE;
    if (pattern.values == 1)
        return TRUTH_UNKNOWN;
    if (pattern.goes_back)
        return TRUTH_FALSE;
    bool is_large = g_array_index(counts, Count, 0).value >= LEAST_LARGE_COUNT;
    if (is_large && pattern.values >= LEAST_VALUES_OF_PATTERN)
        return TRUTH_TRUE;
    return truth_of(pattern.values == counts->len && !pattern.skips_on_one_tree);
}

static bool is_counter(const History *history, const char *key, GHashTable *unsure)
{
    g_autoptr(GHashTable) by_leg = collect_counts(history, key, unsure);
    bool has_counted = false;
    GHashTableIter legs;
    g_hash_table_iter_init(&legs, by_leg);
    for (void *counts; g_hash_table_iter_next(&legs, NULL, &counts);) {
        Truth truth = counts_up(key, counts);
        if (truth == TRUTH_FALSE)
            return false;
        has_counted |= truth == TRUTH_TRUE;
    }
    return has_counted;
}

GHashTable *tags_find_ignored(const Registry *registry, const History *history)
{
    GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) unsure = find_integer_keys(history);
    g_autofree const char **integer_keys = (const char **)g_hash_table_get_keys_as_array(unsure, NULL);
    g_autofree const char **labels =
        (const char **)g_hash_table_get_keys_as_array(registry->policy.labels, NULL);
    for (const char **label = labels; *label; label++) {
        g_hash_table_add(ignored, g_strdup(*label));
        g_hash_table_add(unsure, (char *)*label);
    }
    g_autoptr(GHashTable) named = registry_named_keys(registry);
    for (const char **key = integer_keys; *key; key++) {
        bool has_meaning = g_hash_table_contains(named, *key) ||
                           g_hash_table_contains(registry->policy.supported, *key) ||
                           g_strv_contains(telling_keys, *key);
        if (!has_meaning && is_counter(history, *key, unsure))
            g_hash_table_add(ignored, g_strdup(*key));
    }
    return ignored;
}

/* How many values it has, if none comes twice in a leg; else 0. */
static guint count_unrepeated_values(const History *history, const char *key, GHashTable *ignored)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) legs =
        g_hash_table_new_full(facets_hash, facets_equal, (GDestroyNotify)facets_free, NULL);
    guint runs = 0;
    for (guint i = 0; i < history_run_count(history); i++) {
        const Run *run = history_run(history, i);
        const char *value = facets_get(run->tags, key);
        if (!value || run->kind != RUN_RESULTS)
            continue;
        Facets *leg = tags_without(run->tags, ignored);
        facets_add(leg, "config", run->config);
        if (!g_hash_table_add(legs, leg))
            return 0;
        g_hash_table_add(values, (char *)value);
        runs++;
    }
    /* The values of a matrix's axis are few beside its runs. */
    guint count = g_hash_table_size(values);
    return count >= LEAST_VALUES_OF_PATTERN && (guint64)count * count >= runs ? count : 0;
}

static bool is_dotted_version(const char *value)
{
    return strchr(value, '.') && version_is_meant(value);
}

char *tags_find_unrepeated(const History *history, GHashTable *ignored)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    const char *found = NULL;
    guint most = 0;
    for (guint i = 0; i < history_run_count(history); i++) {
        FACETS_EACH (tag, history_run(history, i)->tags) {
            if (g_hash_table_contains(ignored, tag.key) || g_strv_contains(telling_keys, tag.key) ||
                is_dotted_version(tag.value) || !g_hash_table_add(tried, (char *)tag.key))
                continue;
            guint count = count_unrepeated_values(history, tag.key, ignored);
            if (count > most) {
                found = tag.key;
                most = count;
            }
        }
    }
    return g_strdup(found);
}
