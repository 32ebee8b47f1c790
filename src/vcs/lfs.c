#include "vcs/lfs.h"

#include "vcs/repository.h"

#include <stdio.h>

enum { MOST_POINTER_BYTES = 1024 };

static char *digest_file(const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guchar block[16 * 1024];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        g_checksum_update(checksum, block, (gssize)size);
    bool failed = ferror(file);
    fclose(file);
    return failed ? NULL : g_strdup(g_checksum_get_string(checksum));
}

bool lfs_points_to_file(Vcs *vcs, const ObjectId *blob, const char *path)
{
    static const char key[] = "\noid sha256:";
    g_autoptr(GBytes) object = vcs_read_object(vcs, blob, OBJECT_BLOB);
    size_t size = object ? g_bytes_get_size(object) : 0;
    if (size == 0 || size > MOST_POINTER_BYTES)
        return false;
    g_autofree char *pointer = g_strndup(g_bytes_get_data(object, NULL), size);
    const char *line = strstr(pointer, key);
    if (!line)
        return false;
    g_autofree char *digest = digest_file(path);
    return digest && g_str_has_prefix(line + strlen(key), digest);
}
