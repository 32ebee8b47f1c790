#include "base/sources.h"

#include "base/file.h"

struct Sources {
    GHashTable *texts;
};

Sources *sources_new(void)
{
    Sources *sources = g_new0(Sources, 1);
    sources->texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return sources;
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
    Sources *copy = sources_new();
    g_hash_table_foreach(sources->texts, put_into, copy);
    return copy;
}

void sources_free(Sources *sources)
{
    g_hash_table_unref(sources->texts);
    g_free(sources);
}

const char *sources_read(Sources *sources, const char *path, GError **error)
{
    char *text = g_hash_table_lookup(sources->texts, path);
    if (!text && (text = file_read_text(path, error)))
        g_hash_table_insert(sources->texts, g_strdup(path), text);
    return text;
}
