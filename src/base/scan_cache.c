#include "base/scan_cache.h"

#include "base/journal_folder.h"
#include "base/platform.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define CACHE_NAME "scans"

enum {
    MOST_BYTES = 64 << 20,
    /* Records that this command did not use are kept for other branches, the index and old commits. */
    SPARE_RECORDS = 1000,
    SPARE_RECORDS_PER_USED = 3,
    /* Fewer are scanned in no time, and not worth a new folder in somebody's checkout. */
    LEAST_RECORDS_FOR_FOLDER = 100,
};

/* The file has a Digest, and then this before each record. */
typedef struct {
    WideHash key;
    guint64 size;
} RecordHeading;

typedef struct {
    WideHash key;
    GBytes *bytes;
    bool is_used;
} CachedRecord;

struct ScanCache {
    char *folder;
    bool is_loaded, has_news;
    GPtrArray *records; /* the most recently used were saved first */
    GHashTable *by_key;
};

static void record_free(void *record)
{
    g_bytes_unref(((CachedRecord *)record)->bytes);
    g_free(record);
}

static guint key_hash(const void *key)
{
    return (guint)((const WideHash *)key)->low;
}

static gboolean key_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(WideHash)) == 0;
}

ScanCache *scan_cache_new(const char *folder)
{
    ScanCache *cache = g_new0(ScanCache, 1);
    cache->folder = g_strdup(folder);
    cache->records = g_ptr_array_new_with_free_func(record_free);
    cache->by_key = g_hash_table_new(key_hash, key_equal);
    return cache;
}

void scan_cache_free(ScanCache *cache)
{
    g_hash_table_unref(cache->by_key);
    g_ptr_array_unref(cache->records);
    g_free(cache->folder);
    g_free(cache);
}

/* Takes the bytes. */
static CachedRecord *add_record(const ScanCache *cache, WideHash key, GBytes *bytes)
{
    CachedRecord *record = g_new(CachedRecord, 1);
    *record = (CachedRecord){.key = key, .bytes = bytes};
    g_ptr_array_add(cache->records, record);
    g_hash_table_insert(cache->by_key, &record->key, record);
    return record;
}

/* A checksum that also covers the program and the file's inode, which no clone or archive can bring along. */
static bool make_seal(int fd, const void *records, size_t size, Digest *seal)
{
    struct stat program, file;
    if (stat(platform_program_file(), &program) != 0 || fstat(fd, &file) != 0)
        return false;
    const guint64 facts[] = {
        program.st_ino,
        (guint64)program.st_size,
        (guint64)program.st_ctim.tv_sec,
        (guint64)program.st_ctim.tv_nsec,
        file.st_ino,
    };
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add(hasher, facts, sizeof facts);
    hasher_add(hasher, records, size);
    *seal = hasher_digest(hasher);
    return true;
}

/* -1 unless it is a plain file of this user's. */
static int open_file(const ScanCache *cache, int flags, struct stat *status)
{
    g_autofree char *state = state_folder_locate(cache->folder);
    int folder = open(state, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return -1;
    int fd = openat(folder, CACHE_NAME, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    close(folder);
    if (fd < 0)
        return -1;
    if (fstat(fd, status) == 0 && S_ISREG(status->st_mode) && status->st_uid == geteuid())
        return fd;
    close(fd);
    return -1;
}

static GBytes *read_sealed(int fd, size_t size)
{
    if (size < sizeof(Digest) || size > MOST_BYTES + sizeof(Digest))
        return NULL;
    g_autofree char *content = g_malloc(size);
    Digest seal;
    if (read(fd, content, size) != (ssize_t)size ||
        !make_seal(fd, content + sizeof seal, size - sizeof seal, &seal) ||
        memcmp(&seal, content, sizeof seal) != 0)
        return NULL;
    return g_bytes_new_take(g_steal_pointer(&content), size);
}

static void load(ScanCache *cache)
{
    cache->is_loaded = true;
    struct stat status;
    int fd = open_file(cache, O_RDONLY, &status);
    if (fd < 0)
        return;
    g_autoptr(GBytes) content = read_sealed(fd, (size_t)status.st_size);
    close(fd);
    gsize size = 0;
    const char *bytes = content ? g_bytes_get_data(content, &size) : NULL;
    RecordHeading heading;
    for (size_t at = sizeof(Digest); bytes && at + sizeof heading <= size; at += heading.size) {
        memcpy(&heading, bytes + at, sizeof heading);
        at += sizeof heading;
        if (heading.size > size - at)
            return;
        add_record(cache, heading.key, g_bytes_new_from_bytes(content, at, heading.size));
    }
}

GBytes *scan_cache_find(ScanCache *cache, WideHash key)
{
    if (!cache->is_loaded)
        load(cache);
    CachedRecord *record = g_hash_table_lookup(cache->by_key, &key);
    if (!record)
        return NULL;
    record->is_used = true;
    return record->bytes;
}

void scan_cache_put(ScanCache *cache, WideHash key, GBytes *record)
{
    if (scan_cache_find(cache, key))
        return;
    add_record(cache, key, g_bytes_ref(record))->is_used = true;
    cache->has_news = true;
}

/* Gives how many it has appended. */
static guint append_records(GByteArray *content, const GPtrArray *records, bool is_used, guint most)
{
    guint count = 0;
    for (guint i = 0; i < records->len && count < most; i++) {
        const CachedRecord *record = records->pdata[i];
        gsize size;
        const guint8 *bytes = g_bytes_get_data(record->bytes, &size);
        RecordHeading heading = {.key = record->key, .size = size};
        if (record->is_used != is_used || content->len + sizeof heading + size > MOST_BYTES)
            continue;
        g_byte_array_append(content, (guint8 *)&heading, sizeof heading);
        g_byte_array_append(content, bytes, (guint)size);
        count++;
    }
    return count;
}

/* It is written in place, so a kill leaves no temporary file. The seal gives away a torn one. */
static bool write_sealed(int fd, const GByteArray *content)
{
    Digest seal;
    return flock(fd, LOCK_EX | LOCK_NB) == 0 && make_seal(fd, content->data, content->len, &seal) &&
           write(fd, &seal, sizeof seal) == sizeof seal &&
           write(fd, content->data, content->len) == content->len &&
           ftruncate(fd, (off_t)(sizeof seal + content->len)) == 0;
}

void scan_cache_save(ScanCache *cache)
{
    if (!cache->has_news)
        return;
    g_autofree char *state = state_folder_locate(cache->folder);
    if (cache->records->len < LEAST_RECORDS_FOR_FOLDER && !g_file_test(state, G_FILE_TEST_IS_DIR))
        return;
    cache->has_news = false;
    struct stat status;
    int fd = state_folder_make(state) ? open_file(cache, O_WRONLY | O_CREAT, &status) : -1;
    if (fd < 0)
        return;
    g_autoptr(GByteArray) content = g_byte_array_new();
    guint used = append_records(content, cache->records, true, G_MAXUINT);
    append_records(content, cache->records, false, SPARE_RECORDS + SPARE_RECORDS_PER_USED * used);
    write_sealed(fd, content);
    close(fd);
}
