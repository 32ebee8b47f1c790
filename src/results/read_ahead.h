/* Reads and unpacks a file's next blocks on a second thread, while the first parses the one before. */
#pragma once

#include "base/digest.h"
#include "base/error.h"

typedef struct {
    char *bytes;
    size_t length; /* 0 at the end */
    Digest digest; /* of the file up to the end of this block */
} ReadBlock;

/* It runs on the second thread, so it alone may use `data` until read_ahead_free(). */
typedef bool (*BlockFiller)(void *data, ReadBlock *block, GError **error);

typedef struct ReadAhead ReadAhead;

/* Each block has `room` bytes. NULL if no thread can be started. */
ReadAhead *read_ahead_new(BlockFiller fill, void *data, size_t room);
/* Waits for the block that is being filled, and ends the thread. */
void read_ahead_free(ReadAhead *ahead);
/* Lends the next block until the next call. Not to be called after the end or an error. */
bool read_ahead_next(ReadAhead *ahead, ReadBlock *block, GError **error);
