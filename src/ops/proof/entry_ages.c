#include "ops/proof/entry_ages.h"

#include "import/import.h"
#include "model/history/entry_set.h"
#include "registry/load.h"
#include "vcs/objects.h"
#include "vcs/snapshot.h"

/* A registry as it once was. */
typedef struct {
    bool is_loaded;
    Sources *sources;
    Registry *registry;  /* NULL if it does not load */
    GHashTable *digests; /* of the entries that are looked at */
    GPtrArray *entries;
} Edition;

/* What one file held for a stretch of commits. */
typedef struct {
    const Commit *newest;
    ObjectId blob; /* or a folder's tree; empty if it was not there */
    bool is_known; /* git could tell which blob it was */

    bool is_read, is_as_now, is_lacking; /* the last: a partial clone lacks its text */
    Snapshot *snapshot;
    Edition with_file; /* today's registry, with this version of the file */
    Edition alone;     /* only this version of the file */
    Edition whole;     /* the registry of that commit */
} FileVersion;

typedef struct {
    const char *file;
    bool is_folder;
    char *path;       /* from the top of the checkout; NULL if it lies outside */
    GArray *versions; /* newest first */
    int read_depth;
} FilePast;

struct EntryAges {
    CommitGraph *graph;
    Vcs *vcs;
    LoadedRegistry loaded;
    GHashTable *pasts; /* by the file's interned name */
};

static void edition_clear(Edition *edition)
{
    g_clear_pointer(&edition->digests, g_hash_table_unref);
    g_clear_pointer(&edition->entries, g_ptr_array_unref);
    g_clear_pointer(&edition->registry, registry_free);
    g_clear_pointer(&edition->sources, sources_free);
}

static void file_version_clear(void *data)
{
    FileVersion *version = data;
    edition_clear(&version->with_file);
    edition_clear(&version->alone);
    edition_clear(&version->whole);
    g_clear_pointer(&version->snapshot, snapshot_free);
}

static void file_past_free(void *data)
{
    FilePast *past = data;
    g_array_unref(past->versions);
    g_free(past->path);
    g_free(past);
}

EntryAges *entry_ages_new(CommitGraph *graph, Vcs *vcs, const LoadedRegistry *loaded)
{
    EntryAges *ages = g_new(EntryAges, 1);
    *ages = (EntryAges){
        .graph = graph,
        .vcs = vcs,
        .loaded = *loaded,
        .pasts = g_hash_table_new_full(NULL, NULL, NULL, file_past_free),
    };
    return ages;
}

void entry_ages_free(EntryAges *ages)
{
    g_hash_table_unref(ages->pasts);
    g_free(ages);
}

static FileVersion *version_at(const FilePast *past, guint index)
{
    return &g_array_index(past->versions, FileVersion, index);
}

static FilePast *find_past(EntryAges *ages, const char *file, int depth)
{
    FilePast *past = g_hash_table_lookup(ages->pasts, file);
    if (!past) {
        past = g_new(FilePast, 1);
        *past = (FilePast){.file = file, .path = vcs_path_of(ages->vcs, file)};
        past->is_folder = sources_is_folder(ages->loaded.sources, file);
        past->versions = g_array_new(FALSE, FALSE, sizeof(FileVersion));
        g_array_set_clear_func(past->versions, file_version_clear);
        g_hash_table_insert(ages->pasts, (char *)file, past);
    }
    while (past->path && past->read_depth < depth) {
        past->read_depth++;
        FileVersion version = {.newest = commit_graph_at_depth(ages->graph, past->read_depth)};
        if (past->is_folder)
            version.is_known =
                vcs_find_folder(ages->vcs, &version.newest->tree, past->path, &version.blob) != TRUTH_UNKNOWN;
        else
            version.is_known = commit_graph_find_file(ages->graph, version.newest, past->path, &version.blob);
        const FileVersion *newer = past->versions->len ? version_at(past, past->versions->len - 1) : NULL;
        if (!newer || newer->is_known != version.is_known || !object_id_equal(&newer->blob, &version.blob))
            g_array_append_val(past->versions, version);
    }
    return past;
}

static void read_version(const EntryAges *ages, const FilePast *past, FileVersion *version)
{
    version->is_read = true;
    version->snapshot = snapshot_of_tree(ages->vcs, &version->newest->tree, NULL);
    version->is_lacking = !version->snapshot || !version->is_known;
    if (version->is_lacking || !object_id_is_set(&version->blob))
        return;
    Origin origin = snapshot_origin(version->snapshot);
    g_autofree char *text = past->is_folder ? origin.read_folder(origin.data, past->file, NULL)
                                            : origin.read(origin.data, past->file, NULL);
    version->is_lacking = !text;
    version->is_as_now = g_strcmp0(text, sources_read(ages->loaded.sources, past->file, NULL)) == 0;
    if (text && !version->is_as_now) {
        version->with_file.sources = sources_copy(ages->loaded.sources);
        sources_put(version->with_file.sources, past->file, text);
    }
}

/* `file` may be NULL, for every file. */
static void add_entries(Edition *edition, const GPtrArray *entries, const char *file)
{
    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (file && entry_list_path(entry) != file)
            continue;
        EntryDigest digest = entry_digest(entry);
        g_hash_table_add(edition->digests, g_memdup2(&digest, sizeof digest));
        g_ptr_array_add(edition->entries, entry);
    }
}

/* Takes the registry, which may be NULL. */
static void fill_edition(Edition *edition, Registry *registry, const char *file)
{
    edition->is_loaded = true;
    edition->digests = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    edition->entries = g_ptr_array_new();
    edition->registry = registry;
    if (!edition->registry)
        return;
    add_entries(edition, edition->registry->entries, file);
    add_entries(edition, edition->registry->exemptions, file);
}

static void load_edition(const EntryAges *ages, Edition *edition, const char *file)
{
    Sources *sources = edition->sources;
    fill_edition(edition, sources ? registry_load(ages->loaded.path, sources, importer_get(), NULL) : NULL,
                 file);
}

static bool edition_covers(const Edition *edition, const Entry *entry, const Subject *subject)
{
    EntryDigest digest = entry_digest(entry);
    if (g_hash_table_contains(edition->digests, &digest))
        return true;
    for (guint i = 0; subject && i < edition->entries->len; i++) {
        const Entry *old = edition->entries->pdata[i];
        bool is_same_kind = old->expect == entry->expect && old->in_part == entry->in_part &&
                            old->is_exemption == entry->is_exemption;
        if (is_same_kind && entry_applies(old, subject) == TRUTH_TRUE)
            return true;
    }
    return false;
}

/* A mark belongs to its file, so the thousands of others need not be loaded. */
static bool had_mark(const EntryAges *ages, FileVersion *version, const Entry *entry, const Subject *subject)
{
    Edition *edition = &version->alone;
    Sources *sources = version->with_file.sources;
    if (!sources)
        return false;
    if (!edition->is_loaded)
        fill_edition(
            edition,
            registry_load_file(ages->loaded.registry, entry->source.file, sources, importer_get(), NULL),
            NULL);
    return edition_covers(edition, entry, subject);
}

static Truth version_covers(const EntryAges *ages, const FilePast *past, FileVersion *version,
                            const Entry *entry, const Subject *subject)
{
    if (!version->is_read)
        read_version(ages, past, version);
    if (version->is_lacking)
        return TRUTH_UNKNOWN;
    if (version->is_as_now)
        return TRUTH_TRUE;
    if (entry->is_mark)
        return truth_of(had_mark(ages, version, entry, subject));
    /* A team's own list was in force before any registry included it. */
    if (!version->with_file.is_loaded)
        load_edition(ages, &version->with_file, past->file);
    if (edition_covers(&version->with_file, entry, subject))
        return TRUTH_TRUE;
    /* The entry may have stood in another file. */
    Origin origin = snapshot_origin(version->snapshot);
    if (!version->whole.is_loaded) {
        if (origin.governs(origin.data, past->file)) {
            version->whole.sources = sources_new_from(origin);
            sources_use_cache(version->whole.sources, sources_cache(ages->loaded.sources));
        }
        load_edition(ages, &version->whole, NULL);
    }
    return truth_of(edition_covers(&version->whole, entry, subject));
}

static bool is_tracked(const FilePast *past)
{
    return past->versions->len && object_id_is_set(&version_at(past, 0)->blob);
}

/* What is known of the run's own time, where git knows nothing or does not have the entry yet. */
static Truth recall(const Run *run, const Entry *entry)
{
    if (run->code.entries)
        return truth_of(entry_set_has(run->code.entries, entry_digest(entry)));
    return entry->dates.added ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

bool entry_ages_cover(EntryAges *ages, const Run *run, int depth, const Entry *entry, const Subject *subject)
{
    FilePast *past = find_past(ages, entry_list_path(entry), depth);
    bool was_there = false;
    bool was_missing = false;
    for (guint i = past->versions->len; i-- > 0;) {
        FileVersion *version = version_at(past, i);
        if (version->newest->depth > depth)
            continue;
        Truth covers = version_covers(ages, past, version, entry, subject);
        /* An entry that went and came back answers a new fault. */
        if (covers == TRUTH_FALSE && was_there)
            return false;
        was_there |= covers == TRUTH_TRUE;
        was_missing |= covers != TRUTH_TRUE;
    }
    if (was_there && !was_missing && run->standing.revision)
        return true;
    Truth recalled = recall(run, entry);
    if (recalled != TRUTH_UNKNOWN)
        return recalled == TRUTH_TRUE;
    return !was_missing || !is_tracked(past);
}
