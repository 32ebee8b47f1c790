#include "remote/git/parcel_commit.h"

#include "base/size.h"

#include <zstd.h>

enum { COMPRESSION_LEVEL = 1 };

/* A little more than the largest part can take. */
#define MOST_FILE_BYTES (260 * MEBIBYTE)

static void append_data(GString *stream, const void *bytes, size_t size)
{
    g_string_append_printf(stream, "data %zu\n", size);
    g_string_append_len(stream, bytes, (gssize)size);
    g_string_append_c(stream, '\n');
}

/* With no clock and no user in it, a run gives one commit whoever pushes it. */
static void append_commit(GString *stream, const char *ref, const char *message)
{
    g_string_append_printf(stream, "commit %s\ncommitter unskip <unskip@unskip.invalid> 1 +0000\n", ref);
    append_data(stream, message, strlen(message));
}

static bool append_part(GString *stream, const Parcel *parcel, ParcelPart part, GError **error)
{
    gsize size;
    const void *bytes = g_bytes_get_data(parcel->parts[part], &size);
    size_t room = ZSTD_compressBound(size);
    g_autofree char *packed = g_malloc(room);
    size_t packed_size = ZSTD_compress(packed, room, bytes, size, COMPRESSION_LEVEL);
    if (ZSTD_isError(packed_size))
        return fail(error, "a run cannot be compressed: %s", ZSTD_getErrorName(packed_size));
    g_string_append_printf(stream, "M 644 inline %s.zst\n", parcel_part_names[part]);
    append_data(stream, packed, packed_size);
    return true;
}

static bool import_stream(const GitCommand *git, GString *stream, GError **error)
{
    g_string_append(stream, "done\n");
    g_autoptr(GString) output =
        git_command_run(git, GIT_ARGUMENTS("fast-import", "--quiet", "--done", "--force"), stream, error);
    return output != NULL;
}

bool parcel_commits_write(const GitCommand *git, const GPtrArray *parcels, const char *prefix, GError **error)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    for (guint i = 0; i < parcels->len; i++) {
        const Parcel *parcel = parcels->pdata[i];
        g_autofree char *ref = g_strconcat(prefix, parcel->name, NULL);
        append_commit(stream, ref, "A test run, stored by unskip\n");
        for (int part = 0; part < PART_COUNT; part++)
            if (!append_part(stream, parcel, part, error))
                return false;
    }
    return import_stream(git, stream, error);
}

bool parcel_commits_write_marker(const GitCommand *git, const char *ref, GError **error)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    append_commit(stream, ref, "unskip has dropped old runs here\n");
    return import_stream(git, stream, error);
}

static bool decompress(GBytes *packed, ParcelPart part, GBytes **bytes, GError **error)
{
    gsize packed_size;
    const void *start = g_bytes_get_data(packed, &packed_size);
    unsigned long long size = ZSTD_getFrameContentSize(start, packed_size);
    if (size == ZSTD_CONTENTSIZE_ERROR || size == ZSTD_CONTENTSIZE_UNKNOWN)
        return fail(error, "its part '%s' is garbled", parcel_part_names[part]);
    if (!parcel_check_size(part, size, error))
        return false;
    g_autofree char *plain = g_malloc(size + 1);
    if (ZSTD_decompress(plain, size, start, packed_size) != size)
        return fail(error, "its part '%s' is garbled", parcel_part_names[part]);
    *bytes = g_bytes_new_take(g_steal_pointer(&plain), size);
    return true;
}

Parcel *parcel_commit_read(CatFile *objects, const char *commit, const char *name, GError **error)
{
    g_autoptr(Parcel) parcel = parcel_new(name);
    for (int part = 0; part < PART_COUNT; part++) {
        g_autofree char *path = g_strdup_printf("%s:%s.zst", commit, parcel_part_names[part]);
        ObjectHeader header = {0};
        g_autoptr(GBytes) packed = cat_file_read_at_most(objects, path, MOST_FILE_BYTES, &header);
        if (!parcel_check_size(part, header.size, error))
            return NULL;
        /* The header tells whether this one should have been there. */
        if (!packed && part == PART_MASKS) {
            parcel->parts[part] = g_bytes_new(NULL, 0);
            continue;
        }
        if (!packed) {
            error_set(error, "it has no part '%s'", parcel_part_names[part]);
            return NULL;
        }
        if (!decompress(packed, part, &parcel->parts[part], error))
            return NULL;
    }
    return g_steal_pointer(&parcel);
}
