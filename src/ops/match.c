#include "ops/match.h"

#include "base/text.h"
#include "model/matcher.h"
#include "model/sample.h"

struct Lookup {
    Run *run;
    Matcher *matcher;
    Deriver *deriver;
};

Lookup *lookup_new(const Project *project, const RunOptions *options, GError **error)
{
    g_autoptr(Lookup) lookup = g_new(Lookup, 1);
    *lookup = (Lookup){run_new(), matcher_new(project->registry->entries, NULL),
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

bool lookup_answer(Lookup *lookup, const char *question, Answer *answer, GError **error)
{
    if (!g_utf8_validate(question, -1, NULL))
        return fail(error, "the text is not UTF-8");
    g_autoptr(Json) object = *question == '{' ? json_tokener_parse(question) : NULL;
    const char *written = *question == '{' ? json_member_text(object, "test") : question;
    if (text_is_empty(written))
        return fail(error, "a line that starts with '{' must be a JSON object with a \"test\"");
    g_autoptr(Facets) properties = facets_new();
    g_autoptr(Facets) sample = facets_new();
    facets_add_json(properties, NULL, json_member(object, "facets"));
    facets_add_json(sample, NULL, json_member(object, "sample"));
    sample_add_parameters(sample, json_member(object, "parameters"));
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
