#include "import/common/cached_scan.h"

static WideHash key_for(const Scanner *scanner, WideHash content)
{
    WideHash name = digest_wide(scanner->name);
    return (WideHash){.low = content.low ^ name.low, .high = content.high ^ name.high};
}

/* `bytes` may be NULL. */
static void *unpack(const Scanner *scanner, GBytes *bytes)
{
    gsize size = 0;
    const guint8 *start = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (!start)
        return NULL;
    Packer packer = {.at = start, .end = start + size};
    void *record = scanner->pack(&packer, NULL);
    if (!packer.is_damaged && packer.at == packer.end)
        return record;
    scanner->free(record);
    return NULL;
}

static void *scan_afresh(const Scanner *scanner, Sources *sources, const char *path, GError **error)
{
    const char *text = sources_read(sources, path, error);
    return text ? scanner->scan(path, text, error) : NULL;
}

static void *scan_by_content(const Scanner *scanner, Sources *sources, const char *path, WideHash key,
                             GError **error)
{
    ScanCache *cache = sources_cache(sources);
    void *record = unpack(scanner, scan_cache_find(cache, key));
    if (record)
        return record;
    record = scan_afresh(scanner, sources, path, error);
    if (!record)
        return NULL;
    Packer packer = {.written = g_byte_array_new()};
    scanner->pack(&packer, record);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(packer.written);
    scan_cache_put(cache, key, bytes);
    return record;
}

void *cached_scan(const Scanner *scanner, Sources *sources, const char *path, GError **error)
{
    ScanCache *cache = sources_cache(sources);
    if (!cache)
        return scan_afresh(scanner, sources, path, error);
    /* git has a name for the content, so its files need not be read at all. */
    g_autofree char *name = sources_identify(sources, path);
    g_autofree char *salted = name ? g_strconcat(scanner->name, " ", name, NULL) : NULL;
    void *record = name ? unpack(scanner, scan_cache_find(cache, digest_wide(salted))) : NULL;
    if (record)
        return record;
    WideHash content;
    if (!sources_hash(sources, path, &content, error))
        return NULL;
    WideHash key = key_for(scanner, content);
    record = scan_by_content(scanner, sources, path, key, error);
    if (record && name)
        scan_cache_put(cache, digest_wide(salted), scan_cache_find(cache, key));
    return record;
}
