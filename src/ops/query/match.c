#include "ops/query/match.h"

#include "base/text.h"
#include "model/match/matcher.h"
#include "model/match/sample.h"

struct Lookup {
    const Registry *registry;
    Run *run;
    Matcher *matcher;
    Deriver *deriver;
};

Lookup *lookup_new(const Project *project, const RunOptions *options, GError **error)
{
    g_autoptr(Lookup) lookup = g_new(Lookup, 1);
    *lookup = (Lookup){project->registry, run_new(), matcher_new(project->registry->entries, NULL),
                       deriver_new(project->registry->rules)};
    return run_options_apply_tags(options, lookup->run, error) ? g_steal_pointer(&lookup) : NULL;
}

void lookup_free(Lookup *lookup)
{
    run_free(lookup->run);
    matcher_free(lookup->matcher);
    deriver_free(lookup->deriver);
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
        Truth truth = entry_applies(candidates->pdata[i], subject);
        if (truth == TRUTH_TRUE)
            g_ptr_array_add(answer->entries, candidates->pdata[i]);
        else if (truth == TRUTH_UNKNOWN)
            g_array_append_vals(
                answer->doubts,
                &(Doubt){candidates->pdata[i], entry_missing_key(candidates->pdata[i], subject)}, 1);
    }
}

static void add_tag_key(void *key, void *keys)
{
    if (key && !facet_key_is_built_in(key) && !facet_key_is_sample(key) && !g_ptr_array_find(keys, key, NULL))
        g_ptr_array_add(keys, key);
}

static void add_leaf_key(const Condition *leaf, void *keys)
{
    add_tag_key((char *)leaf->key, keys);
}

static void describe_setting(const Lookup *lookup, Setting *setting)
{
    *setting = (Setting){facets_copy(lookup->run->tags), lookup->registry->configs, g_ptr_array_new(),
                         g_ptr_array_new()};
    facets_add(setting->tags, "config", lookup->run->config);
    for (guint i = 0; i < lookup->registry->entries->len; i++) {
        const Entry *entry = lookup->registry->entries->pdata[i];
        g_ptr_array_foreach(entry->keys, add_tag_key, setting->named_keys);
        if (entry->when)
            condition_visit_leaves(entry->when, add_leaf_key, setting->condition_keys);
    }
}

static bool add_tags(Lookup *lookup, Json *given, GError **error)
{
    if (!json_is_object(given))
        return fail(error, "\"tags\" must be a JSON object");
    g_autoptr(Facets) tags = facets_new();
    g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();
    facets_add_json(tags, NULL, given);
    FACETS_EACH (tag, tags) {
        g_autofree char *pair = g_strconcat(tag.key, "=", tag.value, NULL);
        g_strv_builder_add(pairs, pair);
    }
    g_auto(GStrv) written = g_strv_builder_end(pairs);
    return run_options_apply_tags(&(RunOptions){.tags = written}, lookup->run, error);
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
    if (json_has(object, "tags") && json_has(object, "test"))
        return fail(error, "\"tags\" hold for the whole run: give them on a line without a \"test\"");
    if (json_has(object, "tags")) {
        bool ok = add_tags(lookup, json_member(object, "tags"), error);
        describe_setting(lookup, &answer->setting);
        return ok;
    }
    const char *written = *question == '{' ? json_member_text(object, "test") : question;
    if (text_is_empty(written))
        return fail(error, "a line that starts with '{' must be a JSON object with a \"test\"");
    g_autoptr(Facets) properties = facets_new();
    g_autoptr(Facets) sample = sample_facets(object);
    facets_add_json(properties, NULL, json_member(object, "facets"));
    g_auto(TestName) name = test_name_parse(written);
    answer->test = test_id_parse(written);
    Subject subject = {
        .test = &(Test){answer->test, name.suite, name.name},
        .config = lookup->run->config,
        .layers =
            {[LAYER_SAMPLE] = sample, [LAYER_PROPERTIES] = properties, [LAYER_TAGS] = lookup->run->tags},
        .is_sample = json_has(object, "sample") || json_has(object, "parameters"),
    };
    deriver_fill(lookup->deriver, &subject);
    collect(lookup, &subject, answer);
    return true;
}
