#include "registry/load.h"

#include "base/file.h"
#include "base/known_paths.h"
#include "base/path_pattern.h"
#include "base/text.h"
#include "model/match/entry_remarks.h"
#include "registry/entry_load.h"
#include "registry/include_load.h"
#include "registry/requires_python.h"
#include "registry/settings_load.h"
#include "registry/yaml_comments.h"

enum { MOST_INCLUDE_DEPTH = 32 };

typedef struct {
    Registry *registry;
    Sources *sources;
    const Importer *importer;
    GPtrArray *open_files; /* the chain of includes that led here, as interned real paths */
    GHashTable *loaded;
} RegistryLoader;

static bool load_yaml(RegistryLoader *loader, const char *path, GError **error);

static const char *identity_of(const char *path)
{
    const char *real = known_real_path(path);
    return real ? real : g_intern_string(path);
}

static bool is_being_read(const RegistryLoader *loader, const char *path)
{
    return g_ptr_array_find(loader->open_files, identity_of(path), NULL);
}

static bool load_included(RegistryLoader *loader, const Fields *fields, const YamlNode *node, Include include)
{
    const char *identity = identity_of(include.path);
    if (loader->open_files->len > MOST_INCLUDE_DEPTH)
        return fields_fail(fields, node, "includes nest deeper than the limit of %d", MOST_INCLUDE_DEPTH);
    char *use = g_strdup_printf("%s\n%s\n%d\n%s", identity, text_or(include.config, ""), include.expect,
                                include.description ? include.description->fingerprint : "");
    if (!g_hash_table_add(loader->loaded, use))
        return true;
    /* The format decides what to do about a broken link that a pattern has found. */
    if (!(include.pattern && include.format) && !sources_exists(loader->sources, include.path))
        return fields_fail(fields, node, "the included file '%s' %s", include.path,
                           g_file_test(include.path, G_FILE_TEST_EXISTS) ? "is not staged"
                                                                         : "does not exist");
    g_ptr_array_add(loader->registry->files, (char *)g_intern_string(include.path));
    if (!include.format)
        return load_yaml(loader, include.path, fields->error);
    if (!loader->importer->load(&include, loader->registry, fields->error))
        return false;
    const char *preset =
        g_array_index(loader->registry->accounts, Account, loader->registry->accounts->len - 1).preset;
    return !preset || settings_add_preset(fields, preset, loader->registry);
}

static bool load_matches(RegistryLoader *loader, const Fields *fields, const YamlNode *node, Include include)
{
    g_autofree char *path = path_beside(fields->path, include.path);
    if (!strchr(include.path, '*')) {
        include.path = path;
        if (is_being_read(loader, path))
            return fields_fail(fields, node, "include cycle: '%s' is already being read", path);
        return load_included(loader, fields, node, include);
    }
    const char *pattern = include.path;
    if (path_pattern_has_stray_stars(pattern))
        registry_warn(loader->registry, fields->path, node->line,
                      "'%s' does not look into subfolders: '**' must stand alone, as in 'lists/**/*.yaml'",
                      pattern);
    g_autoptr(GPtrArray) found = sources_find(loader->sources, path);
    include.pattern = path;
    bool has_found = false;
    for (guint i = 0; i < found->len; i++) {
        include.path = found->pdata[i];
        if (is_being_read(loader, include.path))
            continue;
        has_found = true;
        if (!load_included(loader, fields, node, include))
            return false;
    }
    if (!has_found)
        registry_warn(loader->registry, fields->path, node->line, "no file matches '%s'", pattern);
    return true;
}

static bool load_include(RegistryLoader *loader, const Fields *fields, const YamlNode *node)
{
    g_auto(LoadedInclude) loaded = {0};
    if (!include_load(fields, node, loader->importer, &loaded))
        return false;
    loaded.include.sources = loader->sources;
    return load_matches(loader, fields, node, loaded.include);
}

static bool load_entries(RegistryLoader *loader, const Fields *fields, const YamlNode *list)
{
    if (list && list->kind != YAML_LIST)
        return fields_fail(fields, list, "'entries' must be a list: start each entry with '- '");
    const char *text = sources_read(loader->sources, fields->path, NULL);
    for (guint i = 0; i < fields_count(list); i++) {
        Entry *entry = entry_load(fields, fields_item(list, i));
        if (!entry)
            return false;
        entry->source.offset = i;
        entry->notes.comments = yaml_comments_of_item(text, list, i);
        if (!registry_add(loader->registry, entry, fields->error))
            return false;
    }
    return true;
}

const char *registry_find_file(const Registry *registry, const char *path, GError **error)
{
    const char *identity = identity_of(path);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(registry->files->len, NULL, TRUE);
    for (guint i = 0; i < registry->files->len; i++) {
        if (identity_of(registry->files->pdata[i]) == identity)
            return registry->files->pdata[i];
        g_ptr_array_add(names, registry->files->pdata[i]);
    }
    const char *nearest = text_nearest(path, (const char *const *)names->pdata);
    if (nearest)
        error_set(error, "the registry does not include '%s'; did you mean '%s'?", path, nearest);
    else
        error_set(error, "the registry does not include '%s'; name it under 'include' first", path);
    return NULL;
}

/* Call it once the includes are loaded. */
static bool load_add_into(const Fields *fields, const YamlNode *root, Registry *registry)
{
    const YamlNode *includes = fields_section(root, "include");
    registry->include_line = includes ? includes->line : root->line;
    g_autofree char *written = NULL;
    if (!fields_text(fields, root, "add_into", &written))
        return false;
    if (!written)
        return true;
    g_autofree char *path = path_beside(fields->path, written);
    registry->add_into = registry_find_file(registry, path, fields->error);
    if (registry->add_into)
        return true;
    g_prefix_error(fields->error, "bad 'add_into': ");
    return fields_locate(fields, yaml_get(root, "add_into"));
}

static bool check_version(const Fields *fields, const YamlNode *root)
{
    g_autofree char *version = NULL;
    if (!fields_text(fields, root, "version", &version))
        return false;
    return !version || g_str_equal(version, "1") ||
           fields_fail(fields, yaml_get(root, "version"), "this unskip reads version 1, not version '%s'",
                       version);
}

static bool load_document(RegistryLoader *loader, const Fields *fields, const YamlNode *root, bool is_main)
{
    static const char *const keys[] = {"version", "configs", "policy",   "facets", "include",
                                       "verify",  "entries", "add_into", "remote", NULL};
    static const char *const settings[] = {"configs", "policy", "verify", "add_into", "remote", NULL};
    if (!root)
        return !is_main || fail_at(fields->error, fields->path, 1,
                                   "the registry is empty; it needs at least 'version: 1'");
    if (!is_main && root->kind == YAML_LIST)
        return load_entries(loader, fields, root);
    /* The version comes first, as a later one may have other keys. */
    if (root->kind == YAML_MAP && !check_version(fields, root))
        return false;
    if (!fields_check_map(fields, root, "a registry", keys))
        return false;
    if (is_main && !yaml_get(root, "version"))
        return fields_fail(fields, root, "the registry has no 'version: 1'");
    for (guint i = 0; !is_main && i < yaml_length(root); i++)
        if (g_strv_contains(settings, yaml_key_at(root, i)->text))
            return fields_fail(fields, yaml_key_at(root, i),
                               "'%s' belongs in the main registry, not in an included file",
                               yaml_key_at(root, i)->text);
    if (is_main && !settings_load(fields, root, loader->sources, loader->registry))
        return false;
    if (!is_main && !settings_load_facets(fields, root, loader->sources, loader->registry))
        return false;
    const YamlNode *includes = fields_section(root, "include");
    for (guint i = 0; i < fields_count(includes); i++)
        if (!load_include(loader, fields, fields_item(includes, i)))
            return false;
    if (is_main && !load_add_into(fields, root, loader->registry))
        return false;
    return load_entries(loader, fields, fields_section(root, "entries"));
}

static bool load_yaml(RegistryLoader *loader, const char *path, GError **error)
{
    const char *text = sources_read_utf8(loader->sources, path, error);
    if (!text)
        return false;
    /* Spans serve only to find comments. */
    g_autoptr(YamlTree) tree = strchr(text, '#') ? yaml_tree_parse_with_spans(path, text, error)
                                                 : yaml_tree_parse(path, text, error);
    if (!tree)
        return false;
    g_ptr_array_add(loader->open_files, (char *)identity_of(path));
    bool ok = load_document(loader, &(Fields){.path = tree->path, .error = error}, tree->root,
                            loader->open_files->len == 1);
    g_ptr_array_set_size(loader->open_files, (gint)loader->open_files->len - 1);
    return ok;
}

Registry *registry_load(const char *path, Sources *sources, const Importer *importer, GError **error)
{
    g_autoptr(Registry) registry = registry_new();
    g_autoptr(GPtrArray) open_files = g_ptr_array_new();
    g_autoptr(GHashTable) loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    RegistryLoader loader = {
        .registry = registry,
        .sources = sources,
        .importer = importer,
        .open_files = open_files,
        .loaded = loaded,
    };
    g_ptr_array_add(registry->files, (char *)g_intern_string(path));
    if (!load_yaml(&loader, path, error))
        return NULL;
    importer->finish(registry);
    registry_assign_ids(registry);
    requires_python_load(registry, path, sources);
    for (guint i = 0; i < registry->entries->len; i++)
        entry_read_remarks(registry->entries->pdata[i], registry->policy.doubts);
    return g_steal_pointer(&registry);
}

Registry *registry_load_file(const Registry *whole, const char *file, Sources *sources,
                             const Importer *importer, GError **error)
{
    g_autoptr(Registry) registry = registry_new();
    g_ptr_array_add(registry->files, whole->files->pdata[0]);
    for (guint i = 0; i < whole->accounts->len; i++) {
        const Account *account = &g_array_index(whole->accounts, Account, i);
        Include include = {
            .path = account->file,
            .format = account->format,
            .config = account->config,
            .expect = account->expect,
            .sources = sources,
            .description = account->description,
        };
        if (g_str_equal(account->file, file) && !importer->load(&include, registry, error))
            return NULL;
    }
    importer->finish(registry);
    return g_steal_pointer(&registry);
}
