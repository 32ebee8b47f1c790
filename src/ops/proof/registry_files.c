#include "ops/proof/registry_files.h"

static void set_role(GHashTable *roles, Vcs *vcs, const char *file, FileRole role)
{
    char *path = vcs_path_of(vcs, file);
    if (path)
        g_hash_table_insert(roles, path, GINT_TO_POINTER(role));
}

GHashTable *registry_files_map(const LoadedRegistry *loaded, Vcs *vcs)
{
    GHashTable *roles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree const char **files = sources_paths(loaded->sources);
    for (const char **file = files; *file; file++)
        if (g_str_has_suffix(*file, ".yaml") || g_str_has_suffix(*file, ".yml"))
            set_role(roles, vcs, *file, ROLE_REGISTRY);
    set_role(roles, vcs, loaded->path, ROLE_REGISTRY);
    const GArray *accounts = loaded->registry->accounts;
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = &g_array_index(accounts, Account, i);
        if (!account->is_source)
            set_role(roles, vcs, account->file, ROLE_LIST);
    }
    return roles;
}

FileRole registry_files_role(GHashTable *roles, const char *path)
{
    void *role = g_hash_table_lookup(roles, path);
    if (!role) {
        g_autofree char *folder = g_path_get_dirname(path);
        role = g_hash_table_lookup(roles, folder);
    }
    return (FileRole)GPOINTER_TO_INT(role);
}
