#include "registry/settings_load.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/remote_address.h"
#include "registry/catalog.h"
#include "registry/doubts_load.h"
#include "registry/verify_load.h"

#define PRESET_FOLDER "registry/presets/"

enum { MOST_MIN_PASSES = 10000, MOST_AGE_DAYS = 36500 };

typedef struct {
    const Fields *fields;
    Sources *sources;
    Registry *registry;
} SettingsLoader;

/* An error is given the item's line. */
typedef bool (*TextTaker)(const SettingsLoader *loader, const char *text, GError **error);

static bool take_each(const SettingsLoader *loader, const YamlNode *map, const char *key, TextTaker take)
{
    const YamlNode *list = fields_section(map, key);
    for (guint i = 0; i < fields_count(list); i++) {
        const YamlNode *item = fields_item(list, i);
        if (!fields_check_text(loader->fields, item, key))
            return false;
        if (!take(loader, item->text, loader->fields->error))
            return fields_locate(loader->fields, item);
    }
    return true;
}

static bool take_config(const SettingsLoader *loader, const char *name, GError **error)
{
    if (g_ptr_array_find(loader->registry->configs, g_intern_string(name), NULL))
        return fail(error, "config '%s' is listed twice", name);
    g_ptr_array_add(loader->registry->configs, (char *)g_intern_string(name));
    return true;
}

static bool take_rule(const SettingsLoader *loader, const char *regex, GError **error)
{
    return facet_rules_add_regex(loader->registry->rules, regex, error);
}

static bool take_op(const SettingsLoader *loader, const char *op, GError **error G_GNUC_UNUSED)
{
    facet_rules_add_op(loader->registry->rules, op);
    return true;
}

static bool take_preset(const SettingsLoader *loader, const char *name, GError **error)
{
    g_autofree char *path = g_strconcat(PRESET_FOLDER, name, ".yaml", NULL);
    if (g_ptr_array_find(loader->registry->presets, g_intern_string(name), NULL))
        return true;
    if (embedded_text(path)) {
        g_ptr_array_add(loader->registry->presets, (char *)g_intern_string(name));
        g_autoptr(YamlTree) preset = yaml_tree_parse(path, embedded_text(path), error);
        return preset && take_each(loader, preset->root, "rules", take_rule);
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        if (g_str_has_prefix(file->path, PRESET_FOLDER)) {
            const char *base = file->path + strlen(PRESET_FOLDER);
            g_autofree char *known = g_strndup(base, strcspn(base, "."));
            g_strv_builder_add(builder, known);
        }
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return fail_unknown(error, "preset", name, (const char *const *)names);
}

static bool take_catalog(const SettingsLoader *loader, const char *written, GError **error)
{
    g_autofree char *path = path_beside(loader->fields->path, written);
    const char *text = sources_read_utf8(loader->sources, path, error);
    return text && catalog_load(loader->registry, path, text, error);
}

static bool load_supported(const SettingsLoader *loader, const YamlNode *node)
{
    if (!fields_check_map(loader->fields, node, "'supported'", NULL))
        return false;
    for (guint i = 0; node && i < yaml_length(node); i++) {
        const char *key = yaml_key_at(node, i)->text;
        g_autofree char *text = NULL;
        if (!fields_text(loader->fields, node, key, &text))
            return false;
        GArray *range = range_parse(text, loader->fields->error);
        if (!range)
            return fields_locate(loader->fields, yaml_value_at(node, i));
        g_hash_table_insert(loader->registry->policy.supported, g_strdup(key), range);
    }
    return true;
}

static bool take_label(const SettingsLoader *loader, const char *tag, GError **error)
{
    Policy *policy = &loader->registry->policy;
    if (!facet_key_is_valid(tag))
        return fail(error,
                    "label '%s' is not a tag's name: use letters, digits, '_', '.' and '-', "
                    "and write several as [runner, job]",
                    tag);
    if (facet_key_is_built_in(tag))
        return fail(error, "'%s' cannot be a label: it is a built-in facet", tag);
    if (g_hash_table_contains(policy->supported, tag))
        return fail(error, "'%s' cannot be a label: 'supported' gives it a range, and a label is ignored",
                    tag);
    if (g_hash_table_contains(policy->labels, tag))
        return fail(error, "label '%s' is listed twice", tag);
    g_hash_table_add(policy->labels, g_strdup(tag));
    return true;
}

static bool load_labels(const SettingsLoader *loader, const YamlNode *policy)
{
    const YamlNode *labels = fields_section(policy, "labels");
    if (labels && labels->kind == YAML_MAP)
        return fields_fail(loader->fields, labels,
                           "'labels' must be a tag's name or a list of them, as in [runner, job]");
    return take_each(loader, policy, "labels", take_label);
}

/* `what` names the kind of number for the error. `*count` is left alone if the key is missing. */
static bool load_count(const Fields *fields, const YamlNode *map, const char *key, const char *what,
                       guint most, guint *count)
{
    const YamlNode *node = map ? yaml_get(map, key) : NULL;
    if (!node)
        return true;
    if (node->kind != YAML_TEXT)
        return fields_fail(fields, node, "'%s' must be %s from 1 to %u, not a list or a mapping", key, what,
                           most);
    g_autofree char *text = NULL;
    if (!fields_text(fields, map, key, &text))
        return false;
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 1, most, &number, NULL))
        return fields_fail(fields, node, "'%s' must be %s from 1 to %u, not '%s'", key, what, most, text);
    *count = (guint)number;
    return true;
}

static bool load_failure_sharing(const Fields *fields, const YamlNode *node, Policy *policy)
{
    static const char *const words[] = {
        [SHARE_ALL] = "all", [SHARE_MESSAGES] = "messages", [SHARE_NONE] = "none", NULL};
    int choice = SHARE_ALL;
    if (node && !fields_choice(fields, node, "push_failures", words, &choice))
        return false;
    policy->push_failures = (FailureSharing)choice;
    return true;
}

static bool load_remote(const Fields *fields, const YamlNode *root, Registry *registry)
{
    if (!fields_text(fields, root, "remote", &registry->remote))
        return false;
    RemoteAddress address;
    if (!registry->remote || remote_address_parse(registry->remote, &address, fields->error))
        return true;
    return fields_locate(fields, yaml_get(root, "remote"));
}

static bool load_policy(const SettingsLoader *loader, const YamlNode *node)
{
    static const char *const keys[] = {"min_passes", "max_age",       "supported", "labels",
                                       "doubts",     "push_failures", NULL};
    const Fields *fields = loader->fields;
    Policy *policy = &loader->registry->policy;
    return fields_check_map(fields, node, "'policy'", keys) &&
           load_count(fields, node, "min_passes", "a whole number", MOST_MIN_PASSES, &policy->min_passes) &&
           load_count(fields, node, "max_age", "a whole number of days", MOST_AGE_DAYS,
                      &policy->max_age_days) &&
           load_supported(loader, fields_section(node, "supported")) && load_labels(loader, node) &&
           doubts_load(fields, fields_section(node, "doubts"), policy->doubts) &&
           load_failure_sharing(fields, node, policy);
}

/* The registry's own rules come before the presets', and so win. */
static bool load_facets(const SettingsLoader *loader, const YamlNode *node)
{
    return fields_check_map(loader->fields, node, "'facets'",
                            (const char *const[]){"presets", "rules", "catalogs", "ops", NULL}) &&
           take_each(loader, node, "rules", take_rule) && take_each(loader, node, "presets", take_preset) &&
           take_each(loader, node, "catalogs", take_catalog) && take_each(loader, node, "ops", take_op);
}

bool settings_load(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry)
{
    SettingsLoader loader = {fields, sources, registry};
    return take_each(&loader, root, "configs", take_config) && load_remote(fields, root, registry) &&
           load_policy(&loader, fields_section(root, "policy")) &&
           load_facets(&loader, fields_section(root, "facets")) &&
           verify_load(fields, fields_section(root, "verify"), &registry->verify);
}

bool settings_load_facets(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry)
{
    return load_facets(&(SettingsLoader){fields, sources, registry}, fields_section(root, "facets"));
}

bool settings_add_preset(const Fields *fields, const char *name, Registry *registry)
{
    return take_preset(&(SettingsLoader){fields, NULL, registry}, name, fields->error);
}
