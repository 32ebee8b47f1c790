#include "report/text/match_report.h"

#include "report/json_parts.h"
#include "report/term.h"

static void describe_relaxation(Json *object, const Relaxation *relax)
{
    Json *settings = json_object_new_object();
    json_set_bool(settings, "dtype", !relax->ignore_dtype);
    json_set_bool(settings, "shape", !relax->ignore_shape);
    json_set_amount(settings, "rtol", relax->rtol);
    json_set_amount(settings, "atol", relax->atol);
    json_set_amount(settings, "mismatch_fraction", relax->mismatch_fraction);
    json_object_object_add(object, "relax", settings);
}

static void describe_test(Json *line, const Answer *answer)
{
    json_set_text(line, "test", answer->test);
    Json *entries = json_add_array(line, "entries");
    Json *unknown = json_add_array(line, "unknown");
    for (guint i = 0; i < answer->entries->len; i++) {
        const Entry *entry = answer->entries->pdata[i];
        Json *object = json_append_object(entries);
        json_describe_entry(object, entry);
        json_set_bool(object, "by_design", entry->by_design);
        json_set_bool(object, "in_source", entry->is_mark);
        if (entry->expect == EXPECT_RELAX)
            describe_relaxation(object, &entry->relax);
    }
    for (guint i = 0; i < answer->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(answer->doubts, Doubt, i);
        Json *object = json_append_object(unknown);
        json_describe_entry(object, doubt->entry);
        json_set_text(object, "missing", doubt->missing_key);
    }
}

static void print_test(const Answer *answer)
{
    term_put(STYLE_PLAIN, "%s:", answer->test);
    if (!answer->entries->len && !answer->doubts->len)
        term_put(STYLE_PLAIN, " no entry");
    const char *separator = "";
    for (guint i = 0; i < answer->entries->len; i++) {
        const Entry *entry = answer->entries->pdata[i];
        term_put(STYLE_WARN, "%s %s %s", separator, expect_names[entry->expect], entry->id);
        separator = ";";
    }
    for (guint i = 0; i < answer->doubts->len; i++) {
        const Doubt *doubt = &g_array_index(answer->doubts, Doubt, i);
        term_put(STYLE_DIM, "%s unknown for %s", separator, doubt->entry->id);
        separator = ";";
        if (doubt->missing_key)
            term_put(STYLE_DIM, " (no facet '%s')", doubt->missing_key);
    }
    term_newline();
}

static void add_texts(Json *object, const char *key, const GPtrArray *texts)
{
    Json *array = json_add_array(object, key);
    for (guint i = 0; i < texts->len; i++)
        json_object_array_add(array, json_from_text(texts->pdata[i]));
}

/* A key with one value gets an array too. */
static void describe_history_tags(Json *object, const Facets *tags)
{
    FACETS_EACH (tag, tags) {
        Json *values = json_member(object, tag.key);
        if (!values)
            values = json_add_array(object, tag.key);
        json_object_array_add(values, json_from_text(tag.value));
    }
}

static void describe_setting(Json *line, const Setting *setting)
{
    json_object_object_add(line, "tags", facets_to_json(setting->tags));
    add_texts(line, "configs", setting->configs);
    add_texts(line, "facets", setting->named_keys);
    add_texts(line, "condition_facets", setting->condition_keys);
    describe_history_tags(json_add_object(line, "history_tags"), setting->history_tags);
}

void match_print_json(const Answer *answer)
{
    g_autoptr(Json) line = json_object_new_object();
    if (answer->test)
        describe_test(line, answer);
    else
        describe_setting(line, &answer->setting);
    if (answer->number)
        json_object_object_add(line, "number", json_object_get(answer->number));
    json_print(line);
}

static void print_setting(const Setting *setting)
{
    g_autofree char *tags = facets_describe(setting->tags);
    term_put(STYLE_PLAIN, "%s", tags);
    term_newline();
}

void match_print_text(const Answer *answer)
{
    if (answer->test)
        print_test(answer);
    else
        print_setting(&answer->setting);
}
