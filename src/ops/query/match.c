#include "ops/query/match.h"

#include "base/text.h"
#include "import/import.h"
#include "model/match/matcher.h"
#include "model/match/sample.h"
#include "ops/query/used_tags.h"
#include "rerun/machine_tags.h"
#include "rerun/runner.h"
#include "results/reader.h"

struct Lookup {
    const Project *project;
    Run *run;
    Matcher *matcher;
    Deriver *deriver;
    bool harness_reads_lists; /* masking its tests too would hide an edit that it reads otherwise */
    bool harness_reads_plain_lists;
    Facets *history_tags; /* NULL until a question is about tags */
};

Lookup *lookup_new(const Project *project, const RunOptions *options, GError **error)
{
    g_autoptr(Lookup) lookup = g_new0(Lookup, 1);
    lookup->project = project;
    lookup->run = run_new();
    lookup->harness_reads_lists = g_getenv(HARNESS_READS_LISTS_VARIABLE);
    lookup->harness_reads_plain_lists = g_getenv(HARNESS_READS_PLAIN_LISTS_VARIABLE);
    lookup->matcher = matcher_new(project->registry->entries, NULL);
    lookup->deriver = deriver_new(project->registry->rules);
    if (!run_options_apply_tags(options, lookup->run, error))
        return NULL;
    return g_steal_pointer(&lookup);
}

void lookup_free(Lookup *lookup)
{
    run_free(lookup->run);
    matcher_free(lookup->matcher);
    deriver_free(lookup->deriver);
    facets_free(lookup->history_tags);
    g_free(lookup);
}

void answer_clear(Answer *answer)
{
    json_object_put(answer->number);
    g_clear_pointer(&answer->setting.tags, facets_free);
    g_clear_pointer(&answer->setting.named_keys, g_ptr_array_unref);
    g_clear_pointer(&answer->setting.condition_keys, g_ptr_array_unref);
    g_free(answer->test);
    g_clear_pointer(&answer->entries, g_ptr_array_unref);
    g_clear_pointer(&answer->doubts, g_array_unref);
}

static void collect(const Lookup *lookup, const Subject *subject, Answer *answer)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    matcher_find(lookup->matcher, subject, candidates);
    answer->entries = g_ptr_array_new();
    answer->doubts = g_array_new(FALSE, FALSE, sizeof(Doubt));
    for (guint i = 0; i < candidates->len; i++) {
        Entry *entry = candidates->pdata[i];
        bool is_obeyed = (lookup->harness_reads_lists && import_has_own_harness(entry)) ||
                         (lookup->harness_reads_plain_lists && import_is_plain_line(entry));
        if (is_obeyed && entry_excuses_failures(entry))
            continue;
        Truth truth = entry_applies(entry, subject);
        if (truth == TRUTH_TRUE) {
            g_ptr_array_add(answer->entries, entry);
        } else if (truth == TRUTH_UNKNOWN) {
            Doubt doubt = {.entry = entry, .missing_key = entry_missing_key(entry, subject)};
            g_array_append_val(answer->doubts, doubt);
        }
    }
}

/* The texts are tidied as a result file's would be, so that `check` comes to the same answer. */
static void keep_accepting(GPtrArray *entries, Json *failure)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    Result result = {
        .outcome = OUTCOME_FAIL,
        .message = json_member_text(failure, "message"),
        .text = json_member_text(failure, "text"),
    };
    result_tidy(&result, owned);
    for (guint i = entries->len; i > 0; i--)
        if (!entry_accepts_failure(entries->pdata[i - 1], result.message, result.text))
            g_ptr_array_remove_index(entries, i - 1);
}

static void add_tag_key(void *key, void *keys)
{
    if (!key || facet_key_is_built_in(key) || facet_key_is_sample(key))
        return;
    if (!g_ptr_array_find_with_equal_func(keys, key, g_str_equal, NULL))
        g_ptr_array_add(keys, key);
}

static void add_leaf_key(const Condition *leaf, void *keys)
{
    add_tag_key((char *)leaf->key, keys);
}

static void describe_setting(const Lookup *lookup, Setting *setting)
{
    const Registry *registry = lookup->project->registry;
    *setting = (Setting){
        .tags = facets_copy(lookup->run->tags),
        .configs = registry->configs,
        .named_keys = g_ptr_array_new(),
        .condition_keys = g_ptr_array_new(),
        .history_tags = lookup->history_tags,
    };
    facets_add(setting->tags, "config", lookup->run->config);
    for (guint i = 0; i < registry->entries->len; i++) {
        const Entry *entry = registry->entries->pdata[i];
        g_ptr_array_foreach(entry->keys, add_tag_key, setting->named_keys);
        if (entry->when)
            condition_visit_leaves(entry->when, add_leaf_key, setting->condition_keys);
    }
    g_autoptr(GList) supported = g_hash_table_get_keys(registry->policy.supported);
    supported = g_list_sort(supported, (GCompareFunc)strcmp);
    g_list_foreach(supported, add_tag_key, setting->named_keys);
    g_list_foreach(supported, add_tag_key, setting->condition_keys);
}

/* They take the way of --tag, so that they are checked alike. */
static bool add_tags(Lookup *lookup, const Facets *tags, GError **error)
{
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    FACETS_EACH (tag, tags) {
        g_autofree char *pair = g_strconcat(tag.key, "=", tag.value, NULL);
        g_strv_builder_add(pairs, pair);
    }
    g_auto(GStrv) written = g_strv_builder_end(pairs);
    return run_options_apply_tags(&(RunOptions){.tags = written}, lookup->run, error);
}

static bool add_given_tags(Lookup *lookup, Json *given, GError **error)
{
    if (!json_is_object(given))
        return fail(error, "\"tags\" must be a JSON object");
    g_autoptr(Facets) tags = facets_new();
    facets_add_json(tags, NULL, given);
    return add_tags(lookup, tags, error);
}

static bool add_detected_tags(Lookup *lookup, Json *given, GError **error)
{
    if (given && !json_is_object(given))
        return fail(error, "\"detected\" must be a JSON object");
    g_autoptr(Facets) detected = facets_new();
    facets_add_json(detected, NULL, given);
    g_autoptr(GHashTable) named_keys = used_tags_of_registry(lookup->project->registry);
    g_autoptr(Facets) spelt = facets_new();
    FACETS_EACH (tag, detected) {
        if (facet_key_is_built_in(tag.key))
            return fail(error, "'%s' cannot be \"detected\": that facet is built in", tag.key);
        if (!facets_get(lookup->run->tags, tag.key))
            machine_tags_add(spelt, lookup->history_tags, named_keys, tag.key, tag.value);
    }
    return add_tags(lookup, spelt, error);
}

static bool answer_about_tags(Lookup *lookup, Json *question, Answer *answer, GError **error)
{
    if (json_has(question, "test"))
        return fail(error, "\"tags\" hold for the whole run: give them on a line without a \"test\"");
    if (!lookup->history_tags)
        lookup->history_tags = used_tags_of_history(lookup->project);
    if (!add_given_tags(lookup, json_member(question, "tags"), error) ||
        !add_detected_tags(lookup, json_member(question, "detected"), error))
        return false;
    describe_setting(lookup, &answer->setting);
    return true;
}

static Facets *sample_facets(Json *question)
{
    Facets *facets = facets_new();
    Json *sample = json_member(question, "sample");
    facets_add_json(facets, NULL, sample);
    sample_add_parameters(facets, json_member(question, "parameters"));
    if (sample && !json_is_object(sample))
        sample_add_label(facets, json_object_get_string(sample), 0);
    return facets;
}

bool lookup_answer(Lookup *lookup, const char *question, Answer *answer, GError **error)
{
    if (!g_utf8_validate(question, -1, NULL))
        return fail(error, "the text is not UTF-8");
    g_autoptr(Json) object = *question == '{' ? json_tokener_parse(question) : NULL;
    answer->number = json_object_get(json_member(object, "number"));
    if (json_has(object, "tags"))
        return answer_about_tags(lookup, object, answer, error);
    const char *written = *question == '{' ? json_member_text(object, "test") : question;
    if (text_is_empty(written))
        return fail(error, "a line that starts with '{' must be a JSON object with a \"test\"");
    Json *failure = json_member(object, "failure");
    if (failure && !json_is_object(failure))
        return fail(error, "\"failure\" must be a JSON object, with a \"message\" or a \"text\"");
    g_autoptr(Facets) properties = facets_new();
    g_autoptr(Facets) sample = sample_facets(object);
    facets_add_json(properties, NULL, json_member(object, "facets"));
    g_auto(TestName) name = test_name_parse(written);
    answer->test = test_id_parse(written);
    Subject subject = {
        .test = &(Test){.id = answer->test, .suite = name.suite, .name = name.name},
        .config = lookup->run->config,
        .layers =
            {[LAYER_SAMPLE] = sample, [LAYER_PROPERTIES] = properties, [LAYER_TAGS] = lookup->run->tags},
        .is_sample = json_has(object, "sample") || json_has(object, "parameters"),
    };
    deriver_fill(lookup->deriver, &subject);
    collect(lookup, &subject, answer);
    if (failure)
        keep_accepting(answer->entries, failure);
    return true;
}
