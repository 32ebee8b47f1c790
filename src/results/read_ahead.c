/* This uses POSIX's locks, since ThreadSanitizer cannot see GLib's. */
#include "results/read_ahead.h"

#include <pthread.h>
#include <signal.h>

/* Waking the thread is costly, so it sleeps until half of these are free. */
enum { RING_BLOCKS = 8 };

struct ReadAhead {
    BlockFiller fill;
    void *data;
    pthread_t thread;
    ReadBlock ring[RING_BLOCKS];

    pthread_mutex_t lock; /* for all below */
    pthread_cond_t changed;
    size_t filled, taken; /* counts of blocks; the one that was taken last is still in use */
    bool must_stop;
    GError *error; /* in place of the block after those that are filled */
};

static size_t count_free_blocks(const ReadAhead *ahead)
{
    return RING_BLOCKS - 1 - (ahead->filled - ahead->taken);
}

/* NULL if the thread is to stop. */
static ReadBlock *await_free_block(ReadAhead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->must_stop && count_free_blocks(ahead) == 0)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    ReadBlock *block = ahead->must_stop ? NULL : &ahead->ring[ahead->filled % RING_BLOCKS];
    pthread_mutex_unlock(&ahead->lock);
    return block;
}

static void *fill_blocks(void *data)
{
    ReadAhead *ahead = data;
    for (ReadBlock *block; (block = await_free_block(ahead));) {
        GError *error = NULL;
        bool ok = ahead->fill(ahead->data, block, &error);
        bool is_last = !ok || block->length == 0;
        pthread_mutex_lock(&ahead->lock);
        if (ok)
            ahead->filled++;
        ahead->error = error;
        pthread_cond_signal(&ahead->changed);
        pthread_mutex_unlock(&ahead->lock);
        if (is_last)
            break;
    }
    return NULL;
}

/* Signals must go to the first thread, so the second starts with all of them blocked. */
static bool start_thread(ReadAhead *ahead)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool started = pthread_create(&ahead->thread, NULL, fill_blocks, ahead) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static void free_parts(ReadAhead *ahead)
{
    for (size_t i = 0; i < RING_BLOCKS; i++)
        g_free(ahead->ring[i].bytes);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    g_clear_error(&ahead->error);
    g_free(ahead);
}

ReadAhead *read_ahead_new(BlockFiller fill, void *data, size_t room)
{
    ReadAhead *ahead = g_new0(ReadAhead, 1);
    ahead->fill = fill;
    ahead->data = data;
    for (size_t i = 0; i < RING_BLOCKS; i++)
        ahead->ring[i].bytes = g_malloc(room);
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (start_thread(ahead))
        return ahead;
    free_parts(ahead);
    return NULL;
}

void read_ahead_free(ReadAhead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    ahead->must_stop = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    free_parts(ahead);
}

bool read_ahead_next(ReadAhead *ahead, ReadBlock *block, GError **error)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->filled && !ahead->error)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    bool has_block = ahead->taken < ahead->filled;
    if (has_block)
        *block = ahead->ring[ahead->taken++ % RING_BLOCKS];
    else
        g_propagate_error(error, g_error_copy(ahead->error));
    if (count_free_blocks(ahead) >= RING_BLOCKS / 2)
        pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    return has_block;
}
