#include "report/ci/ci_sarif.h"

#include "report/json_parts.h"

static const char *const level_names[LEVEL_COUNT] = {"error", "warning", "note"};

/* Even a plain message has placeholders, "{0}", and links, "[text](target)". */
static void set_message(Json *object, const char *key, const char *text)
{
    g_autoptr(GString) literal = g_string_new(text);
    g_string_replace(literal, "{", "{{", 0);
    g_string_replace(literal, "}", "}}", 0);
    g_string_replace(literal, "](", "] (", 0);
    json_set_text(json_add_object(object, key), "text", literal->str);
}

static void describe_tool(Json *driver, const GArray *rules)
{
    json_set_text(driver, "name", "unskip");
    json_set_text(driver, "version", UNSKIP_VERSION);
    Json *descriptors = json_add_array(driver, "rules");
    for (guint i = 0; i < rules->len; i++) {
        const AnnotationRule *rule = &g_array_index(rules, AnnotationRule, i);
        Json *descriptor = json_append_object(descriptors);
        json_set_text(descriptor, "id", rule->name);
        set_message(descriptor, "shortDescription", rule->meaning);
        set_message(descriptor, "fullDescription", rule->meaning);
        set_message(descriptor, "help", "`unskip explain` shows the evidence for an entry or a test.");
    }
}

static void describe_result(Json *result, const Annotation *annotation, guint most_tests)
{
    g_autofree char *text = annotation_text(annotation, most_tests);
    g_autofree char *uri = g_uri_escape_string(annotation->path, "/", FALSE);
    json_set_text(result, "ruleId", annotation->rule);
    json_set_text(result, "level", level_names[annotation->level]);
    set_message(result, "message", text);
    Json *location =
        json_add_object(json_append_object(json_add_array(result, "locations")), "physicalLocation");
    json_set_text(json_add_object(location, "artifactLocation"), "uri", uri);
    json_set_int(json_add_object(location, "region"), "startLine", MAX(annotation->line, 1));
    Json *fingerprints = json_add_object(result, "partialFingerprints");
    json_set_text(fingerprints, "unskip/v1", annotation->fingerprint.hex);
    /* GitHub reads no other key. A hash of the line would be the same for all results that have no entry. */
    json_set_text(fingerprints, "primaryLocationLineHash", annotation->fingerprint.hex);
}

void ci_print_sarif(const Annotations *annotations)
{
    g_autoptr(Json) root = json_object_new_object();
    json_set_text(root, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json_set_text(root, "version", "2.1.0");
    Json *run = json_append_object(json_add_array(root, "runs"));
    describe_tool(json_add_object(json_add_object(run, "tool"), "driver"), annotations->rules);
    Json *results = json_add_array(run, "results");
    for (guint i = 0; i < annotations->items->len; i++)
        describe_result(json_append_object(results), annotations->items->pdata[i], annotations->most_tests);
    json_print(root);
}
