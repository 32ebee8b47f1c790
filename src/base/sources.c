#include "base/sources.h"

#include "base/file.h"
#include "base/journaled_files.h"
#include "base/path_pattern.h"
#include "base/text.h"

struct Sources {
    GHashTable *texts;
    Origin origin;
};

Sources *sources_new_from(Origin origin)
{
    Sources *sources = g_new(Sources, 1);
    *sources = (Sources){
        .texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .origin = origin,
    };
    return sources;
}

Sources *sources_new(void)
{
    return sources_new_from((Origin){0});
}

void sources_put(Sources *sources, const char *path, const char *text)
{
    g_hash_table_insert(sources->texts, g_strdup(path), g_strdup(text));
}

static void put_into(void *path, void *text, void *copy)
{
    sources_put(copy, path, text);
}

Sources *sources_copy(const Sources *sources)
{
    Sources *copy = sources_new_from(sources->origin);
    g_hash_table_foreach(sources->texts, put_into, copy);
    return copy;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->texts);
    g_free(sources);
}

static bool is_governed(const Sources *sources, const char *path)
{
    return sources->origin.governs && sources->origin.governs(sources->origin.data, path);
}

const char *sources_read(Sources *sources, const char *path, GError **error)
{
    char *text = g_hash_table_lookup(sources->texts, path);
    if (text)
        return text;
    if (is_governed(sources, path))
        text = sources->origin.read(sources->origin.data, path, error);
    else
        text = journaled_read_text(path, error);
    if (text)
        g_hash_table_insert(sources->texts, g_strdup(path), text);
    return text;
}

bool sources_exists(const Sources *sources, const char *path)
{
    if (is_governed(sources, path))
        return sources->origin.has(sources->origin.data, path);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

GPtrArray *sources_find(const Sources *sources, const char *pattern)
{
    g_autoptr(GPtrArray) on_disk = g_ptr_array_new_with_free_func(g_free);
    path_pattern_find(pattern, on_disk);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < on_disk->len; i++)
        if (sources_exists(sources, on_disk->pdata[i]) || !is_governed(sources, on_disk->pdata[i]))
            g_ptr_array_add(paths, path_tidy(on_disk->pdata[i]));
    if (sources->origin.find)
        sources->origin.find(sources->origin.data, pattern, paths);
    g_ptr_array_sort(paths, text_compare_indirect);
    return paths;
}

const char **sources_paths(const Sources *sources)
{
    return (const char **)g_hash_table_get_keys_as_array(sources->texts, NULL);
}

static gboolean differs_on_disk(void *path, void *text, void *data G_GNUC_UNUSED)
{
    g_autofree char *now = journaled_read_text(path, NULL);
    return g_strcmp0(now, text) != 0;
}

bool sources_are_outdated(const Sources *sources)
{
    return g_hash_table_find(sources->texts, differs_on_disk, NULL);
}
