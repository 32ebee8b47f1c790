#include "results/stream.h"

#include "base/text.h"
#include "results/read_ahead.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ARCHIVE_DEPTH = 4, MOST_FILE_GIB = 16 };
/* For the blocks after the head. Each is copied a few times, and small ones stay in the processor's cache. */
enum { BLOCK_BYTES = 128 * 1024 };
/* An archive may unpack to FREE_MIB, and MOST_EXPANSION times its size beyond that. Even an empty member
 * takes time, so each counts as MEMBER_BYTES more. */
enum { FREE_MIB = 512, MOST_EXPANSION = 1000, MEMBER_BYTES = 16 * 1024 };

/* What has come out of one file on disk, through every level of archives in it. */
typedef struct {
    const char *name;
    struct archive *outermost;
    guint64 size, unpacked;
    bool is_regular_file;
} Expansion;

/* Where the bytes of one file or member come from. */
typedef struct {
    const char *name;
    struct archive *archive;
    guint64 total;
    Hasher *hasher;
    Expansion *expansion;
} ByteSource;

struct Stream {
    ByteSource source;
    ReadBlock block;
    bool block_is_unread;
    ReadAhead *ahead; /* NULL unless it has the source to itself */
};

/* An archive's member that is read as an archive in turn. */
typedef struct {
    struct archive *archive;
    char *block;
    Expansion *expansion;
} InnerMember;

typedef struct {
    StreamVisitor visit;
    void *data;
    GHashTable *folders_seen;
    Expansion *expansion;
} FileWalk;

typedef struct archive Archive;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_read_free)

static bool expand(Expansion *expansion, guint64 count, GError **error)
{
    /* A pipe has no size, but some of it has been read. */
    guint64 packed = MAX(expansion->size, (guint64)archive_filter_bytes(expansion->outermost, -1));
    guint64 allowed = ((guint64)FREE_MIB << 20) + packed * MOST_EXPANSION;
    expansion->unpacked += count;
    if (expansion->unpacked <= allowed)
        return true;
    return fail_at(error, expansion->name, 0,
                   "it unpacks to more than the limit of %d MiB plus %d times its size; unpack it yourself "
                   "if it is sound",
                   FREE_MIB, MOST_EXPANSION);
}

static const char *cause_of(Archive *archive)
{
    const char *cause = archive_error_string(archive);
    return cause ? cause : "it cannot be unpacked";
}

static bool is_compressed(Archive *archive)
{
    return archive_filter_count(archive) > 1;
}

static bool fail_archive(Expansion *expansion, Archive *archive, const char *name, GError **error)
{
    if (expansion && !expand(expansion, 0, error))
        return false;
    return fail_at(error, name, 0, "damaged or truncated archive: %s", cause_of(archive));
}

static bool fill_block(ByteSource *source, ReadBlock *block, size_t size, GError **error)
{
    block->length = 0;
    while (block->length < size) {
        la_ssize_t count =
            archive_read_data(source->archive, block->bytes + block->length, size - block->length);
        if (count < 0)
            return fail_archive(source->expansion, source->archive, source->name, error);
        if (count == 0)
            break;
        block->length += (size_t)count;
    }
    block->bytes[block->length] = '\0';
    hasher_add(source->hasher, block->bytes, block->length);
    block->digest = hasher_digest(source->hasher);
    source->total += block->length;
    if (is_compressed(source->archive) && !expand(source->expansion, block->length, error))
        return false;
    if (source->total >= (guint64)MOST_FILE_GIB << 30)
        return fail_at(error, source->name, 0, "the file is over the limit of %d GiB", MOST_FILE_GIB);
    return true;
}

static bool fill_later_block(void *source, ReadBlock *block, GError **error)
{
    return fill_block(source, block, BLOCK_BYTES, error);
}

/* A thread that waited for a pipe could not be stopped. */
static bool is_worth_reading_ahead(const Stream *stream)
{
    return stream->block.length == STREAM_HEAD_BYTES && stream->source.expansion->is_regular_file;
}

static bool advance(Stream *stream, GError **error)
{
    if (!stream->ahead && is_worth_reading_ahead(stream))
        stream->ahead = read_ahead_new(fill_later_block, &stream->source, BLOCK_BYTES + 1);
    if (stream->ahead)
        return read_ahead_next(stream->ahead, &stream->block, error);
    return fill_later_block(&stream->source, &stream->block, error);
}

const char *stream_head(const Stream *stream, size_t *length)
{
    *length = stream->block.length;
    return stream->block.bytes;
}

bool stream_next(Stream *stream, const char **block, size_t *length, GError **error)
{
    if (!stream->block_is_unread && stream->block.length && !advance(stream, error))
        return false;
    stream->block_is_unread = false;
    *block = stream_head(stream, length);
    return true;
}

Digest stream_digest(const Stream *stream)
{
    return stream->block.digest;
}

const char *stream_name(const Stream *stream)
{
    return stream->source.name;
}

static Archive *archive_new(void)
{
    Archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    return archive;
}

static bool visit_archive(const FileWalk *walk, Archive *archive, const char *name, StreamOrigin origin,
                          int depth, GError **error);

static bool visit_bytes(const FileWalk *walk, Archive *archive, const char *name, StreamOrigin origin,
                        GError **error)
{
    g_autofree char *block = g_malloc(STREAM_HEAD_BYTES + 1);
    g_autoptr(Hasher) hasher = hasher_new();
    Stream stream = {
        .source = {.name = name, .archive = archive, .hasher = hasher, .expansion = walk->expansion},
        .block = {.bytes = block, .digest = hasher_digest(hasher)},
        .block_is_unread = true,
    };
    *block = '\0';
    if (archive && !fill_block(&stream.source, &stream.block, STREAM_HEAD_BYTES, error))
        return false;
    bool ok = walk->visit(&stream, origin, walk->data, error);
    /* No thread outlives its file, so there is never one when a child is forked. */
    g_clear_pointer(&stream.ahead, read_ahead_free);
    return ok;
}

static la_ssize_t read_member(Archive *inner, void *data, const void **block)
{
    InnerMember *member = data;
    *block = member->block;
    la_ssize_t count = archive_read_data(member->archive, member->block, STREAM_HEAD_BYTES);
    if (count < 0) {
        archive_set_error(inner, EIO, "%s", cause_of(member->archive));
        return ARCHIVE_FATAL;
    }
    if (!expand(member->expansion, (guint64)count, NULL))
        return ARCHIVE_FATAL;
    return count;
}

static bool visit_member(const FileWalk *walk, Archive *outer, const char *name, int depth, GError **error)
{
    if (depth > MOST_ARCHIVE_DEPTH)
        return fail_at(error, name, 0, "archives nest deeper than the limit of %d", MOST_ARCHIVE_DEPTH);
    g_autofree char *block = g_malloc(STREAM_HEAD_BYTES);
    InnerMember member = {
        .archive = outer,
        .block = block,
        .expansion = walk->expansion,
    };
    g_autoptr(Archive) inner = archive_new();
    if (archive_read_open(inner, &member, NULL, read_member, NULL) != ARCHIVE_OK)
        return fail_archive(walk->expansion, inner, name, error);
    return visit_archive(walk, inner, name, STREAM_FOUND, depth, error);
}

/* Folders and files that tools leave beside results. */
static bool is_litter(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return g_str_has_prefix(base, "._") || g_str_equal(base, ".git") || g_str_equal(base, ".unskip");
}

/* In a compressed tar, stepping over a member unpacks it too. So this reads the rest of the member, to count
 * it against the limit. */
static bool leave_member(Expansion *expansion, Archive *archive, const char *name, GError **error)
{
    const void *block;
    size_t length = MEMBER_BYTES;
    la_int64_t offset;
    while (expand(expansion, length, error)) {
        if (!is_compressed(archive))
            return true;
        int status = archive_read_data_block(archive, &block, &length, &offset);
        if (status == ARCHIVE_EOF)
            return true;
        if (status != ARCHIVE_OK)
            return fail_archive(expansion, archive, name, error);
    }
    return false;
}

static bool visit_archive(const FileWalk *walk, Archive *archive, const char *name, StreamOrigin origin,
                          int depth, GError **error)
{
    for (bool first = true;; first = false) {
        struct archive_entry *entry;
        int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF && first)
            return visit_bytes(walk, NULL, name, origin, error);
        if (status == ARCHIVE_EOF)
            return true;
        if (status < ARCHIVE_WARN || status == ARCHIVE_RETRY)
            return fail_archive(walk->expansion, archive, name, error);
        if (archive_format(archive) == ARCHIVE_FORMAT_RAW)
            return visit_bytes(walk, archive, name, origin, error);
        const char *path = archive_entry_pathname(entry);
        if (!path)
            path = "?";
        bool wanted =
            archive_entry_filetype(entry) == AE_IFREG && !archive_entry_hardlink(entry) && !is_litter(path);
        g_autofree char *member = g_strconcat(name, "/", path, NULL);
        if (wanted && !visit_member(walk, archive, member, depth + 1, error))
            return false;
        if (!leave_member(walk->expansion, archive, name, error))
            return false;
    }
}

static bool visit_descriptor(const FileWalk *walk, int fd, const char *name, StreamOrigin origin,
                             GError **error)
{
    g_autoptr(Archive) archive = archive_new();
    struct stat status;
    Expansion expansion = {.name = name, .outermost = archive};
    if (fstat(fd, &status) == 0) {
        expansion.size = (guint64)status.st_size;
        expansion.is_regular_file = S_ISREG(status.st_mode);
    }
    if (archive_read_open_fd(archive, fd, BLOCK_BYTES) != ARCHIVE_OK)
        return fail_archive(NULL, archive, name, error);
    FileWalk inside = *walk;
    inside.expansion = &expansion;
    return visit_archive(&inside, archive, name, origin, 0, error);
}

static bool visit_path(const FileWalk *walk, const char *path, StreamOrigin origin, GError **error);

static bool visit_folder(const FileWalk *walk, const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *child; (child = g_dir_read_name(folder));)
        if (!is_litter(child))
            g_ptr_array_add(children, g_build_filename(path, child, NULL));
    g_ptr_array_sort(children, text_compare_indirect);
    for (guint i = 0; i < children->len; i++)
        if (!visit_path(walk, children->pdata[i], STREAM_FOUND, error))
            return false;
    return true;
}

static bool visit_path(const FileWalk *walk, const char *path, StreamOrigin origin, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        if (origin == STREAM_NAMED)
            return fail_at(error, path, 0, "cannot open it: %s", g_strerror(errno));
        return visit_bytes(walk, NULL, path, origin, error);
    }
    if (S_ISDIR(status.st_mode)) {
        char *identity = g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
        bool is_new = g_hash_table_add(walk->folders_seen, identity);
        if (!is_new)
            return true;
        return visit_folder(walk, path, error);
    }
    /* Opening a pipe that merely lies in the folder would wait for ever. */
    if (origin == STREAM_FOUND && !S_ISREG(status.st_mode))
        return visit_bytes(walk, NULL, path, origin, error);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_at(error, path, 0, "cannot open it: %s", g_strerror(errno));
    bool ok = visit_descriptor(walk, fd, path, origin, error);
    close(fd);
    return ok;
}

bool stream_visit_path(const char *path, StreamVisitor visit, void *data, GError **error)
{
    g_autoptr(GHashTable) folders_seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FileWalk walk = {.visit = visit, .data = data, .folders_seen = folders_seen};
    if (g_str_equal(path, "-"))
        return visit_descriptor(&walk, STDIN_FILENO, "standard input", STREAM_NAMED, error);
    return visit_path(&walk, path, STREAM_NAMED, error);
}
