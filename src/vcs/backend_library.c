#include "vcs/backend.h"
#include "vcs/library.h"
#include "vcs/object_format.h"

#include <git2.h>

typedef struct {
    git_repository *repository;
    git_odb *objects;
    git_index *index;
} LibraryBackend;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blame, git_blame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)

static bool check(int status, GError **error)
{
    if (status >= 0)
        return true;
    const git_error *cause = git_error_last();
    return fail(error, "%s", cause ? cause->message : "no cause was given");
}

static ObjectId id_of(const git_oid *oid)
{
    return object_id_from_bytes(oid->id, GIT_OID_RAWSZ);
}

static bool to_oid(const ObjectId *id, git_oid *oid)
{
    return strlen(id->hex) == GIT_OID_HEXSZ && git_oid_fromstr(oid, id->hex) == 0;
}

static void free_object(void *object)
{
    git_odb_object_free(object);
}

static GBytes *read_object(void *self, const ObjectId *id, ObjectType type)
{
    static const git_object_t types[] = {
        [OBJECT_COMMIT] = GIT_OBJECT_COMMIT,
        [OBJECT_TREE] = GIT_OBJECT_TREE,
        [OBJECT_BLOB] = GIT_OBJECT_BLOB,
    };
    LibraryBackend *library = self;
    git_oid oid;
    git_odb_object *object;
    if (!to_oid(id, &oid) || git_odb_read(&object, library->objects, &oid) != 0)
        return NULL;
    if (git_odb_object_type(object) != types[type]) {
        git_odb_object_free(object);
        return NULL;
    }
    return g_bytes_new_with_free_func(git_odb_object_data(object), git_odb_object_size(object), free_object,
                                      object);
}

static bool resolve_commit(void *self, const char *revision, ObjectId *commit)
{
    LibraryBackend *library = self;
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) peeled = NULL;
    if (git_revparse_single(&named, library->repository, revision) != 0 ||
        git_object_peel(&peeled, named, GIT_OBJECT_COMMIT) != 0)
        return false;
    *commit = id_of(git_object_id(peeled));
    return true;
}

static char *resolve_reference(void *self, const char *name)
{
    LibraryBackend *library = self;
    g_autoptr(git_reference) reference = NULL;
    if (git_reference_dwim(&reference, library->repository, name) != 0)
        return NULL;
    return g_strdup(git_reference_name(reference));
}

static bool is_only_intended(const git_index_entry *entry)
{
    return entry && (entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD);
}

static git_diff_options diff_options(void)
{
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_INCLUDE_TYPECHANGE;
    return options;
}

static bool list_staged(void *self, const ObjectId *tree_id, GArray *staged, GError **error)
{
    LibraryBackend *library = self;
    git_oid oid;
    g_autoptr(git_tree) tree = NULL;
    if (to_oid(tree_id, &oid) && !check(git_tree_lookup(&tree, library->repository, &oid), error))
        return false;
    git_diff_options options = diff_options();
    /* Otherwise a submodule's `ignore = all` would hide its new commit. */
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_DIRTY;
    g_autoptr(git_diff) diff = NULL;
    if (!check(git_diff_tree_to_index(&diff, library->repository, tree, library->index, &options), error))
        return false;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        const git_diff_file *file = &delta->new_file;
        if (delta->status == GIT_DELTA_CONFLICTED)
            continue;
        ObjectId id = id_of(&file->id);
        if (!is_only_intended(git_index_get_bypath(library->index, file->path, 0)))
            file_states_add(staged, file->path, file->mode, &id);
        else if (delta->old_file.mode != MODE_ABSENT)
            file_states_add(staged, file->path, MODE_ABSENT, NULL);
    }
    return true;
}

/* NULL for an entry that libgit2 compares with the disk as it should. */
static GArray *list_for_special_entry(const git_index_entry *entry, Suspects *suspects)
{
    if (entry->mode == MODE_SUBMODULE || (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE))
        return suspects->optional;
    if (is_only_intended(entry) || (entry->flags & GIT_INDEX_ENTRY_VALID))
        return suspects->files;
    return NULL;
}

static bool list_suspects(void *self, Suspects *suspects)
{
    LibraryBackend *library = self;
    if (git_index_read(library->index, false) != 0)
        return false;
    for (size_t i = 0; i < git_index_entrycount(library->index); i++) {
        const git_index_entry *entry = git_index_get_byindex(library->index, i);
        GArray *list = list_for_special_entry(entry, suspects);
        if (list) {
            ObjectId id = id_of(&entry->id);
            file_states_add(list, entry->path, entry->mode, &id);
        }
    }
    git_diff_options options = diff_options();
    options.flags |= GIT_DIFF_IGNORE_SUBMODULES;
    g_autoptr(git_diff) diff = NULL;
    if (git_diff_index_to_workdir(&diff, library->repository, library->index, &options) != 0)
        return false;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        const git_index_entry *entry = git_index_get_bypath(library->index, delta->new_file.path, 0);
        bool is_optional = entry && list_for_special_entry(entry, suspects) == suspects->optional;
        ObjectId id = id_of(&delta->old_file.id);
        if (!is_optional)
            file_states_add(suspects->files, delta->new_file.path, delta->new_file.mode, &id);
    }
    return true;
}

static bool has_attribute(LibraryBackend *library, const char *path, const char *name)
{
    const char *value = NULL;
    return git_attr_get(&value, library->repository, 0, path, name) != 0 || GIT_ATTR_HAS_VALUE(value);
}

static bool hash_files(void *self, GArray *files)
{
    LibraryBackend *library = self;
    for (guint i = 0; i < files->len; i++) {
        FileState *file = file_states_at(files, i);
        git_oid oid;
        if (git_repository_hashfile(&oid, library->repository, file->path, GIT_OBJECT_BLOB, NULL) != 0)
            return false;
        ObjectId id = id_of(&oid);
        if (object_id_equal(&id, &file->id))
            continue;
        bool is_converted = has_attribute(library, file->path, "filter") ||
                            has_attribute(library, file->path, "working-tree-encoding");
        file->id = is_converted ? (ObjectId){0} : id;
    }
    return true;
}

static bool is_ignored(void *self, const char *path)
{
    LibraryBackend *library = self;
    int ignored = 0;
    git_ignore_path_is_ignored(&ignored, library->repository, path);
    return ignored;
}

static int marks_partial_clone(const git_config_entry *entry, void *data G_GNUC_UNUSED)
{
    return g_str_equal(entry->name, "extensions.partialclone") ||
           g_pattern_match_simple("remote.*.promisor", entry->name);
}

/* Not git_config_foreach_match(): in libgit2 1.5 it leaks for each key that does not match. */
static bool is_partial(void *self)
{
    LibraryBackend *library = self;
    g_autoptr(git_config) config = NULL;
    return git_repository_config(&config, library->repository) != 0 ||
           git_config_foreach(config, marks_partial_clone, NULL) != 0;
}

static void blame(void *self, const char *path, unsigned first, unsigned last, LineOrigin *origins)
{
    LibraryBackend *library = self;
    git_blame_options options;
    git_blame_options_init(&options, GIT_BLAME_OPTIONS_VERSION);
    options.min_line = first;
    options.max_line = last;
    g_autoptr(git_blame) found = NULL;
    if (git_blame_file(&found, library->repository, path, &options) != 0)
        return;
    for (unsigned line = first; line <= last; line++) {
        const git_blame_hunk *hunk = git_blame_get_hunk_byline(found, line);
        if (hunk && hunk->final_signature)
            origins[line - first] =
                (LineOrigin){.commit = id_of(&hunk->final_commit_id), .at = hunk->final_signature->when.time};
    }
}

static void free_backend(void *self)
{
    LibraryBackend *library = self;
    git_index_free(library->index);
    git_odb_free(library->objects);
    git_repository_free(library->repository);
    g_free(library);
}

static const BackendOps OPS = {
    .read_object = read_object,
    .resolve_commit = resolve_commit,
    .resolve_reference = resolve_reference,
    .list_staged = list_staged,
    .list_suspects = list_suspects,
    .hash_files = hash_files,
    .is_ignored = is_ignored,
    .is_partial = is_partial,
    .blame = blame,
    .free = free_backend,
};

/* libgit2 1.5 may open such a repository, and then misses the settings in config.worktree. */
static bool check_settings(git_repository *repository, GError **error)
{
    g_autoptr(git_config) config = NULL;
    if (!check(git_repository_config(&config, repository), error))
        return false;
    int has_own_settings = 0;
    git_config_get_bool(&has_own_settings, config, "extensions.worktreeconfig");
    return !has_own_settings || fail(error, "its worktrees have settings of their own");
}

bool backend_open_library(const char *folder, Backend *backend, GError **error)
{
    vcs_need_library();
    LibraryBackend *library = g_new0(LibraryBackend, 1);
    unsigned flags = folder ? GIT_REPOSITORY_OPEN_CROSS_FS : GIT_REPOSITORY_OPEN_FROM_ENV;
    const char *ceilings = g_getenv("GIT_CEILING_DIRECTORIES");
    if (!check(git_repository_open_ext(&library->repository, folder, flags, ceilings), error) ||
        !check_settings(library->repository, error) ||
        !check(git_repository_odb(&library->objects, library->repository), error) ||
        !check(git_repository_index(&library->index, library->repository), error)) {
        free_backend(library);
        return false;
    }
    *backend = (Backend){
        .ops = &OPS,
        .self = library,
        .top = g_strdup(git_repository_workdir(library->repository)),
        .common_folder = g_strdup(git_repository_commondir(library->repository)),
        .hash = G_CHECKSUM_SHA1,
    };
    return true;
}
