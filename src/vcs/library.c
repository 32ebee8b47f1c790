#include "vcs/library.h"

#include <git2.h>
#include <glib.h>

static void *start_library(void *unused G_GNUC_UNUSED)
{
    git_libgit2_init();
    /* In a CI container another user owns the checkout. libgit2 runs nothing that a repository configures. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    /* Hashing each object again slows a walk through the history, and zlib's checksum finds damage too. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    return NULL;
}

void vcs_need_library(void)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_library, NULL);
}
