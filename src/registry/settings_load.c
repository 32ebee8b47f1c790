#include "registry/settings_load.h"

#include "base/embedded.h"
#include "base/file.h"
#include "registry/catalog.h"
#include "registry/verify_load.h"

#define PRESET_FOLDER "registry/presets/"

enum { MOST_MIN_PASSES = 10000 };

typedef struct {
    const Fields *fields;
    Sources *sources;
    Registry *registry;
} Loader;

/* An error is given the item's line. */
typedef bool (*TextTaker)(const Loader *loader, const char *text, GError **error);

static bool take_each(const Loader *loader, const YamlNode *map, const char *key, TextTaker take)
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

static bool take_config(const Loader *loader, const char *name, GError **error)
{
    if (g_ptr_array_find(loader->registry->configs, g_intern_string(name), NULL))
        return fail(error, "config '%s' is listed twice", name);
    g_ptr_array_add(loader->registry->configs, (char *)g_intern_string(name));
    return true;
}

static bool take_rule(const Loader *loader, const char *regex, GError **error)
{
    return facet_rules_add_regex(loader->registry->rules, regex, error);
}

static bool take_op(const Loader *loader, const char *op, GError **error G_GNUC_UNUSED)
{
    facet_rules_add_op(loader->registry->rules, op);
    return true;
}

static bool take_preset(const Loader *loader, const char *name, GError **error)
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

static bool take_catalog(const Loader *loader, const char *written, GError **error)
{
    g_autofree char *path = path_beside(loader->fields->path, written);
    const char *text = sources_read(loader->sources, path, error);
    return text && catalog_load(loader->registry->rules, path, text, error);
}

static bool load_supported(const Loader *loader, const YamlNode *node)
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

static bool load_policy(const Loader *loader, const YamlNode *node)
{
    const Fields *fields = loader->fields;
    g_autofree char *text = NULL;
    guint64 min_passes = DEFAULT_MIN_PASSES;
    if (!fields_check_map(fields, node, "'policy'", (const char *const[]){"min_passes", "supported", NULL}) ||
        !fields_text(fields, node, "min_passes", &text))
        return false;
    if (text && !g_ascii_string_to_unsigned(text, 10, 1, MOST_MIN_PASSES, &min_passes, NULL))
        return fields_fail(fields, yaml_get(node, "min_passes"),
                           "'min_passes' must be a whole number from 1 to %d, not '%s'", MOST_MIN_PASSES,
                           text);
    loader->registry->policy.min_passes = (guint)min_passes;
    return load_supported(loader, fields_section(node, "supported"));
}

/* The registry's own rules come before the presets', and so win. */
static bool load_facets(const Loader *loader, const YamlNode *node)
{
    return fields_check_map(loader->fields, node, "'facets'",
                            (const char *const[]){"presets", "rules", "catalogs", "ops", NULL}) &&
           take_each(loader, node, "rules", take_rule) && take_each(loader, node, "presets", take_preset) &&
           take_each(loader, node, "catalogs", take_catalog) && take_each(loader, node, "ops", take_op);
}

bool settings_load(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry)
{
    Loader loader = {fields, sources, registry};
    return take_each(&loader, root, "configs", take_config) &&
           load_policy(&loader, fields_section(root, "policy")) &&
           load_facets(&loader, fields_section(root, "facets")) &&
           verify_load(fields, fields_section(root, "verify"), &registry->verify);
}

bool settings_load_facets(const Fields *fields, const YamlNode *root, Sources *sources, Registry *registry)
{
    return load_facets(&(Loader){fields, sources, registry}, fields_section(root, "facets"));
}

bool settings_add_preset(const Fields *fields, const char *name, Registry *registry)
{
    return take_preset(&(Loader){fields, NULL, registry}, name, fields->error);
}
