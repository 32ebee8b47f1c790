/* The bytes of one file, which may come out of an archive, with a look ahead for telling its format. */
#pragma once

#include "base/digest.h"
#include "base/error.h"

enum { STREAM_HEAD_BYTES = 256 * 1024 };

typedef struct Stream Stream;

/* The first STREAM_HEAD_BYTES or fewer, followed by a NUL. Only valid before the first stream_next(). */
const char *stream_head(const Stream *stream, size_t *length);
/* Lends the next block, of length 0 at the end. */
bool stream_next(Stream *stream, const char **block, size_t *length, GError **error);
/* Of everything read so far. */
Digest stream_digest(const Stream *stream);
const char *stream_name(const Stream *stream);

typedef enum {
    STREAM_NAMED, /* the user named this very file */
    STREAM_FOUND, /* it was found in a folder or an archive */
} StreamOrigin;

typedef bool (*StreamVisitor)(Stream *stream, StreamOrigin origin, void *data, GError **error);

/* Visits each file at or under `path`, in a fixed order. Nothing is extracted to disk. */
bool stream_visit_path(const char *path, StreamVisitor visit, void *data, GError **error);
