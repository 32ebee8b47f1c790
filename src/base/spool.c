#include "base/spool.h"

#include "base/digest.h"
#include "base/file.h"

#include <unistd.h>

typedef struct {
    gint64 digest;
    guint32 id;
    off_t offset;
    size_t lengths[2];
} Record;

struct Spool {
    FILE *file;
    off_t size;
    GPtrArray *records;
    GHashTable *by_digest;
    char buffer[SCRATCH_BUFFER_BYTES];
};

Spool *spool_new(void)
{
    Spool *spool = g_new0(Spool, 1);
    spool->records = g_ptr_array_new_with_free_func(g_free);
    spool->by_digest = g_hash_table_new(g_int64_hash, g_int64_equal);
    return spool;
}

void spool_free(Spool *spool)
{
    if (spool->file)
        fclose(spool->file);
    g_hash_table_unref(spool->by_digest);
    g_ptr_array_unref(spool->records);
    g_free(spool);
}

bool spool_put(Spool *spool, const char *first, const char *second, guint32 *id, GError **error)
{
    gint64 digest = digest_pair(first, second);
    Record *record = g_hash_table_lookup(spool->by_digest, &digest);
    if (!record) {
        if (!spool->file)
            spool->file = file_open_scratch(spool->buffer, error);
        if (!spool->file)
            return false;
        if (fputs(first, spool->file) == EOF || fputs(second, spool->file) == EOF)
            return file_fail_scratch(error);
        record = g_new(Record, 1);
        *record = (Record){
            .digest = digest,
            .id = spool->records->len + 1,
            .offset = spool->size,
            .lengths = {strlen(first), strlen(second)},
        };
        spool->size += (off_t)(record->lengths[0] + record->lengths[1]);
        g_ptr_array_add(spool->records, record);
        g_hash_table_insert(spool->by_digest, &record->digest, record);
    }
    *id = record->id;
    return true;
}

bool spool_get(Spool *spool, guint32 id, char **first, char **second, GError **error)
{
    const Record *record = spool->records->pdata[id - 1];
    size_t size = record->lengths[0] + record->lengths[1];
    g_autofree char *bytes = g_malloc(size + 1);
    if (fflush(spool->file) != 0 || pread(fileno(spool->file), bytes, size, record->offset) != (ssize_t)size)
        return file_fail_scratch(error);
    *first = g_strndup(bytes, record->lengths[0]);
    *second = g_strndup(bytes + record->lengths[0], record->lengths[1]);
    return true;
}
