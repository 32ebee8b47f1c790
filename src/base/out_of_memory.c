#include "base/out_of_memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_CODE = 2 };

static void (*pending_last_act)(void);

void out_of_memory_set_last_act(void (*last_act)(void))
{
    pending_last_act = last_act;
}

void out_of_memory_exit(void)
{
    static const char message[] =
        "unskip: out of memory; nothing that was stored is lost, so run it again with more "
        "(see `ulimit -v` and `ulimit -d`)\n";
    /* If it runs out of memory itself, it is not called again. */
    void (*last_act)(void) = g_steal_pointer(&pending_last_act);
    if (last_act)
        last_act();
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_CODE);
}

/* A thread's stack is memory too. */
static void handle_fatal_error(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (strstr(message, "allocat") || strstr(message, "creating thread"))
        out_of_memory_exit();
    g_log_default_handler(domain, level, message, data);
}

void out_of_memory_start(void)
{
    GLogLevelFlags levels = G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL | G_LOG_FLAG_RECURSION;
    g_log_set_handler("GLib", levels, handle_fatal_error, NULL);
}

/* A sanitizer brings an allocator of its own. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HAS_OWN_ALLOCATOR
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define HAS_OWN_ALLOCATOR
#endif
#endif

/* glibc lets a program stand in for its allocator, for every library at once. */
#if defined(__GLIBC__) && !defined(HAS_OWN_ALLOCATOR)

void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *block, size_t size) __asm__("__libc_realloc");
void *glibc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");

static void *checked(void *block)
{
    if (!block)
        out_of_memory_exit();
    return block;
}

void *malloc(size_t size)
{
    return checked(glibc_malloc(size));
}

void *calloc(size_t nmemb, size_t size)
{
    return checked(glibc_calloc(nmemb, size));
}

void *realloc(void *ptr, size_t size)
{
    void *block = glibc_realloc(ptr, size);
    /* A size of 0 frees the block. */
    return size ? checked(block) : block;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
    *memptr = checked(glibc_memalign(alignment, size));
    return 0;
}

#endif
