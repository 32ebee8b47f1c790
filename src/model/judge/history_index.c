#include "model/judge/history_index.h"

HistoryIndex *history_index_new(const Registry *registry, const History *history)
{
    HistoryIndex *index = g_new0(HistoryIndex, 1);
    index->registry = registry;
    index->history = history;
    index->environments = environments_new(registry, history);
    index->unpulled = history_unpulled(history, RUNS_NOT_FOREIGN);
    index->keys = facet_keys_collect(history);
    index->records = (RecordSource){
        .history = history,
        .environments = index->environments,
        .keys = &index->keys,
        .deriver = deriver_new(registry->rules),
        .tags_give_facets = facet_rules_join_on_any(registry->rules, index->keys.unsure),
    };
    index->candidates = candidates_find(registry, &index->records, index->unpulled->tests, &index->keys);
    index->censuses = censuses_new(history, index->environments, index->candidates.shows_skips);
    return index;
}

void history_index_free(HistoryIndex *index)
{
    censuses_free(index->censuses);
    candidates_clear(&index->candidates);
    deriver_free(index->records.deriver);
    facet_keys_clear(&index->keys);
    unpulled_free(index->unpulled);
    environments_free(index->environments);
    g_free(index);
}

static bool was_seen_in(const TestRecord *record, const Environment *environment)
{
    guint count;
    return test_record_visits(record, environment, &count) != NULL;
}

/* A minor environment gets no complete runs, so the regular ones of its config tell when a test is gone. */
static bool has_left_config(const HistoryIndex *index, const TestRecord *record, const Entry *entry,
                            const char *config)
{
    const GPtrArray *environments = environments_in(index->environments, config);
    bool was_seen = false;
    for (guint i = 0; i < environments->len; i++) {
        const Environment *environment = environments->pdata[i];
        if (environment->is_minor)
            continue;
        if (census_has_cell(index->censuses, record, entry, environment))
            return false;
        was_seen |= was_seen_in(record, environment);
    }
    return was_seen;
}

bool history_index_has_cell(const HistoryIndex *index, const TestRecord *record, const Entry *entry,
                            const Environment *environment)
{
    if (environment->is_minor &&
        (!was_seen_in(record, environment) || has_left_config(index, record, entry, environment->config)))
        return false;
    return census_has_cell(index->censuses, record, entry, environment);
}

bool history_index_has_test(const HistoryIndex *index, const TestRecord *record, const Entry *entry,
                            const char *config)
{
    const GPtrArray *environments = environments_in(index->environments, config);
    for (guint i = 0; i < environments->len; i++)
        if (history_index_has_cell(index, record, entry, environments->pdata[i]))
            return true;
    return false;
}

static void add_config(GPtrArray *configs, const Entry *entry, const char *name)
{
    const char *config = g_intern_string(name);
    if (!g_ptr_array_find(configs, config, NULL) && entry_may_apply_in(entry, config))
        g_ptr_array_add(configs, (char *)config);
}

static void collect_config_name(const Condition *leaf, void *names)
{
    if (leaf->kind == CONDITION_COMPARE && leaf->relation == RELATION_EQUAL &&
        g_str_equal(leaf->key, "config"))
        g_ptr_array_add(names, leaf->value);
}

static void add_named_configs(GPtrArray *configs, const Entry *entry)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const Clause *named = selector_clause(entry->match, "config");
    for (guint i = 0; named && i < named->patterns->len; i++) {
        const Pattern *pattern = named->patterns->pdata[i];
        if (pattern->kind == PATTERN_EXACT)
            g_ptr_array_add(names, pattern->text);
    }
    if (entry->when)
        condition_visit_leaves(entry->when, collect_config_name, names);
    for (guint i = 0; i < names->len; i++)
        add_config(configs, entry, names->pdata[i]);
}

GPtrArray *history_index_environments_of(const HistoryIndex *index, const Entry *entry)
{
    const GPtrArray *known = environments_configs(index->environments);
    g_autoptr(GPtrArray) configs = g_ptr_array_new();
    for (guint i = 0; i < known->len; i++)
        add_config(configs, entry, known->pdata[i]);
    /* Unless the registry says who must agree, so must a config that the entry names and that has never run.
     */
    bool can_be_judged = configs->len || censuses_have_common_list(index->censuses);
    if (can_be_judged && !index->registry->configs->len)
        add_named_configs(configs, entry);
    GPtrArray *environments = g_ptr_array_new();
    for (guint i = 0; i < configs->len; i++) {
        const GPtrArray *own = environments_in(index->environments, configs->pdata[i]);
        g_ptr_array_extend(environments, (GPtrArray *)own, NULL, NULL);
    }
    return environments;
}
