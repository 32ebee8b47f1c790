#include "base/sources.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "base/known_paths.h"
#include "base/path_pattern.h"
#include "base/text.h"

typedef struct {
    char *text; /* NULL if only its origin's name for it was needed */
    bool is_folder;
    bool is_hashed;
    WideHash hash;
} SourceFile;

struct Sources {
    GHashTable *files;
    GHashTable *found; /* a pattern -> its paths */
    Origin origin;
    ScanCache *cache;
    Sources *under; /* answers all but what was put here; may be NULL */
};

static void source_file_free(void *file)
{
    g_free(((SourceFile *)file)->text);
    g_free(file);
}

Sources *sources_new_from(Origin origin)
{
    Sources *sources = g_rc_box_new(Sources);
    *sources = (Sources){
        .files = g_hash_table_new_full(digest_string_hash, g_str_equal, g_free, source_file_free),
        .found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .origin = origin,
    };
    return sources;
}

Sources *sources_new(void)
{
    return sources_new_from((Origin){0});
}

Sources *sources_copy(Sources *original)
{
    Sources *sources = sources_new_from(original->origin);
    sources->cache = original->cache;
    sources->under = g_rc_box_acquire(original);
    return sources;
}

/* Takes the text. */
static SourceFile *keep(const Sources *sources, const char *path, char *text)
{
    SourceFile *file = g_new0(SourceFile, 1);
    file->text = text;
    g_hash_table_insert(sources->files, g_strdup(path), file);
    return file;
}

void sources_put(Sources *sources, const char *path, const char *text)
{
    bool is_folder = sources_is_folder(sources, path);
    keep(sources, path, g_strdup(text))->is_folder = is_folder;
}

static void sources_clear(void *data)
{
    Sources *sources = data;
    g_hash_table_unref(sources->files);
    g_hash_table_unref(sources->found);
    g_clear_pointer(&sources->under, sources_free);
}

void sources_free(Sources *sources)
{
    g_rc_box_release_full(sources, sources_clear);
}

void sources_use_cache(Sources *sources, ScanCache *cache)
{
    sources->cache = cache;
}

ScanCache *sources_cache(const Sources *sources)
{
    return sources->cache;
}

static Sources *layer_of(Sources *sources, const char *path)
{
    while (sources->under && !g_hash_table_contains(sources->files, path))
        sources = sources->under;
    return sources;
}

static bool is_governed(const Sources *sources, const char *path)
{
    return sources->origin.governs && sources->origin.governs(sources->origin.data, path);
}

static SourceFile *read_file(Sources *top, const char *path, GError **error)
{
    const Sources *sources = layer_of(top, path);
    SourceFile *file = g_hash_table_lookup(sources->files, path);
    if (file && file->text)
        return file;
    char *text = is_governed(sources, path) ? sources->origin.read(sources->origin.data, path, error)
                                            : journaled_read_text(path, error);
    return text ? keep(sources, path, text) : NULL;
}

bool sources_is_folder(Sources *sources, const char *path)
{
    const SourceFile *file = g_hash_table_lookup(layer_of(sources, path)->files, path);
    return file && file->is_folder;
}

const char *sources_read_folder(Sources *sources, const char *path, GError **error)
{
    if (sources_is_folder(sources, path))
        return sources_read(sources, path, error);
    const Sources *layer = layer_of(sources, path);
    char *text = is_governed(layer, path) ? layer->origin.read_folder(layer->origin.data, path, error)
                                          : journaled_read_folder(path, error);
    if (text)
        keep(layer, path, text)->is_folder = true;
    return text;
}

const char *sources_read(Sources *sources, const char *path, GError **error)
{
    const SourceFile *file = read_file(sources, path, error);
    return file ? file->text : NULL;
}

const char *sources_read_utf8(Sources *sources, const char *path, GError **error)
{
    if (sources_is_folder(sources, path)) {
        fail_at(error, path, 0, "it is a folder, which only the format 'folder' reads");
        return NULL;
    }
    const char *text = sources_read(sources, path, error);
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    return text && file_check_text(name, text, strlen(text), error) ? text : NULL;
}

bool sources_hash(Sources *sources, const char *path, WideHash *hash, GError **error)
{
    SourceFile *file = read_file(sources, path, error);
    if (!file)
        return false;
    if (!file->is_hashed)
        file->hash = digest_wide(file->text);
    file->is_hashed = true;
    *hash = file->hash;
    return true;
}

char *sources_identify(Sources *sources, const char *path)
{
    const Sources *layer = layer_of(sources, path);
    const SourceFile *file = g_hash_table_lookup(layer->files, path);
    if ((file && file->text) || !layer->origin.identify)
        return NULL;
    char *name = layer->origin.identify(layer->origin.data, path);
    if (name && !file)
        keep(layer, path, NULL);
    return name;
}

/* Asking whether the origin governs a path that it lacks can be slow, so that comes last. */
bool sources_exists(const Sources *sources, const char *path)
{
    if (sources->origin.has && sources->origin.has(sources->origin.data, path))
        return true;
    return known_real_path(path) && !is_governed(sources, path);
}

static GPtrArray *find_paths(const Sources *sources, const char *pattern)
{
    g_autoptr(GPtrArray) on_disk = g_ptr_array_new_with_free_func(g_free);
    path_pattern_find(pattern, on_disk);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    if (sources->origin.find)
        sources->origin.find(sources->origin.data, pattern, paths);
    for (guint i = 0; i < on_disk->len; i++) {
        g_autofree char *path = known_tidy_path(on_disk->pdata[i]);
        if (sources_exists(sources, path) || !is_governed(sources, path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, text_compare_indirect);
    return paths;
}

/* A file that fails is left for sources_read(), which tells why. */
static void read_ahead(const Sources *sources, const GPtrArray *paths)
{
    g_autoptr(GPtrArray) unread = g_ptr_array_new();
    for (guint i = 0; i < paths->len; i++)
        if (!g_hash_table_contains(sources->files, paths->pdata[i]) && !is_governed(sources, paths->pdata[i]))
            g_ptr_array_add(unread, paths->pdata[i]);
    g_autoptr(GPtrArray) texts = journaled_read_texts(unread);
    for (guint i = 0; i < unread->len; i++)
        if (texts->pdata[i] && !g_hash_table_contains(sources->files, unread->pdata[i]))
            keep(sources, unread->pdata[i], g_steal_pointer(&texts->pdata[i]));
}

GPtrArray *sources_find(Sources *sources, const char *pattern)
{
    if (sources->under)
        return sources_find(sources->under, pattern);
    GPtrArray *paths = g_hash_table_lookup(sources->found, pattern);
    if (!paths) {
        paths = find_paths(sources, pattern);
        g_hash_table_insert(sources->found, g_strdup(pattern), paths);
        read_ahead(sources, paths);
    }
    return g_ptr_array_ref(paths);
}

const char **sources_paths(const Sources *sources)
{
    return (const char **)g_hash_table_get_keys_as_array(sources->files, NULL);
}

static bool is_folder_outdated(const char *path, const SourceFile *folder)
{
    g_autofree char *now = journaled_read_folder(path, NULL);
    return g_strcmp0(folder->text, now) != 0;
}

bool sources_are_outdated(const Sources *sources)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autofree const char **all = sources_paths(sources);
    for (const char **path = all; *path; path++) {
        const SourceFile *file = g_hash_table_lookup(sources->files, *path);
        if (!file->is_folder)
            g_ptr_array_add(paths, (char *)*path);
        else if (is_folder_outdated(*path, file))
            return true;
    }
    g_autoptr(GPtrArray) now = journaled_read_texts(paths);
    for (guint i = 0; i < paths->len; i++) {
        const SourceFile *file = g_hash_table_lookup(sources->files, paths->pdata[i]);
        if (g_strcmp0(file->text, now->pdata[i]) != 0)
            return true;
    }
    return sources->under && sources_are_outdated(sources->under);
}
