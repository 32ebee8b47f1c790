#include "ops/proof/committed_masks.h"

#include "import/import.h"
#include "model/history/mask_list.h"
#include "registry/load.h"
#include "vcs/objects.h"
#include "vcs/snapshot.h"

enum { MOST_LOADS = 100 };

struct CommittedMasks {
    Vcs *vcs;
    LoadedRegistry loaded;
    guint loads;

    /* The registry that was loaded last. */
    ObjectId tree;
    GBytes *list;      /* NULL if there was none */
    GHashTable *roles; /* of its files; see registry_files_map() */
    bool has_marks;    /* so any file may hold entries */
};

CommittedMasks *committed_masks_new(Vcs *vcs, const LoadedRegistry *loaded)
{
    CommittedMasks *masks = g_new(CommittedMasks, 1);
    *masks = (CommittedMasks){.vcs = vcs, .loaded = *loaded};
    return masks;
}

static void forget_registry(CommittedMasks *masks)
{
    g_clear_pointer(&masks->list, g_bytes_unref);
    g_clear_pointer(&masks->roles, g_hash_table_unref);
    masks->has_marks = false;
}

void committed_masks_free(CommittedMasks *masks)
{
    forget_registry(masks);
    g_free(masks);
}

/* A file that git does not keep was read from the disk, as it is today. */
static bool is_all_from_commit(const Registry *registry, const Origin *origin)
{
    for (guint i = 0; i < registry->files->len; i++)
        if (!origin->governs(origin->data, registry->files->pdata[i]))
            return false;
    return true;
}

static void load_registry(CommittedMasks *masks, const ObjectId *tree)
{
    forget_registry(masks);
    masks->tree = *tree;
    g_autoptr(Snapshot) snapshot = snapshot_of_tree(masks->vcs, tree, NULL);
    if (!snapshot || masks->loads++ >= MOST_LOADS)
        return;
    Origin origin = snapshot_origin(snapshot);
    g_autoptr(Sources) sources = sources_new_from(origin);
    sources_use_cache(sources, sources_cache(masks->loaded.sources));
    g_autoptr(Registry) registry = registry_load(masks->loaded.path, sources, importer_get(), NULL);
    if (!registry || snapshot_met_a_gap(snapshot) || !is_all_from_commit(registry, &origin))
        return;
    masks->list = mask_list_of(registry);
    LoadedRegistry then = {.path = masks->loaded.path, .registry = registry, .sources = sources};
    masks->roles = registry_files_map(&then, masks->vcs);
    for (guint i = 0; i < registry->accounts->len; i++) {
        const Account *account = &g_array_index(registry->accounts, Account, i);
        masks->has_marks |= account->is_source || account->pattern;
    }
}

/* `changes` is NULL if they are unknown. */
static bool may_change_entries(const CommittedMasks *masks, const GArray *changes)
{
    if (!changes)
        return true;
    for (guint i = 0; i < changes->len; i++) {
        const char *path = g_array_index(changes, FileChange, i).path;
        if (masks->has_marks || registry_files_role(masks->roles, path) != ROLE_CODE)
            return true;
    }
    return false;
}

static bool has_registry_of(const CommittedMasks *masks, const ObjectId *tree)
{
    if (!masks->list)
        return object_id_equal(&masks->tree, tree);
    g_autoptr(GArray) changes = vcs_diff_trees(masks->vcs, &masks->tree, tree);
    return !may_change_entries(masks, changes);
}

GBytes *committed_masks_find(CommittedMasks *masks, const Run *run)
{
    g_autofree char *resolved = run->code.commit ? vcs_resolve(masks->vcs, run->code.commit) : NULL;
    ObjectId commit = object_id_from(resolved);
    g_auto(CommitFacts) facts = {0};
    if (!resolved || !vcs_read_commit(masks->vcs, &commit, &facts))
        return NULL;
    if (!has_registry_of(masks, &facts.tree))
        load_registry(masks, &facts.tree);
    if (!masks->list || (run->code.dirty && may_change_entries(masks, run->code.changes)))
        return NULL;
    return g_bytes_ref(masks->list);
}
