/* Linked into the sanitized programs only. libgit2's calls reach these functions in place of the libraries'
 * own. */
#include <dlfcn.h>
#include <git2.h>

/* Declared here, since only gcc's packages have sanitizer/lsan_interface.h, and clang-tidy reads this file
 * too. */
void pause_leak_check(void) __asm__("__lsan_disable");
void resume_leak_check(void) __asm__("__lsan_enable");

int mbedtls_x509_crt_parse_file(void *chain, const char *path);

/* libgit2 parses all the system's certificates when it starts, which is slow under ASan. unskip opens no
 * connection. */
int mbedtls_x509_crt_parse_file(void *chain, const char *path)
{
    (void)chain;
    (void)path;
    return 0;
}

/*
 * libgit2 1.5 leaks in here when it looks for a repository's extensions.
 * A suppression by name would need the slow unwinder, which makes each command four times slower.
 */
int git_config_foreach_match(const git_config *config, const char *regex, git_config_foreach_cb visit,
                             void *data)
{
    __typeof__(git_config_foreach_match) *original = dlsym(RTLD_NEXT, "git_config_foreach_match");
    pause_leak_check();
    int result = original(config, regex, visit, data);
    resume_leak_check();
    return result;
}
