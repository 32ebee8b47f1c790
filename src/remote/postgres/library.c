#include "remote/postgres/library.h"

#include <dlfcn.h>

/* The wheel has its own OpenSSL, which must not get mixed with libpq's. The sanitizers refuse that flag. */
#if defined(RTLD_DEEPBIND) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define OWN_LIBRARIES_FIRST RTLD_DEEPBIND
#else
#define OWN_LIBRARIES_FIRST 0
#endif

Libpq libpq;

static bool fail_to_load(GError **error)
{
    return fail(error,
                "PostgreSQL's client library cannot be loaded (%s); install it: on Debian it is libpq5",
                dlerror());
}

#define LIBPQ_PLACE(name) {#name, (void **)&libpq.name},

bool libpq_load(GError **error)
{
    static const struct {
        const char *name;
        void **place;
    } functions[] = {LIBPQ_FUNCTIONS(LIBPQ_PLACE)};
    void *library = dlopen("libpq.so.5", RTLD_NOW | RTLD_LOCAL | OWN_LIBRARIES_FIRST);
    if (!library)
        return fail_to_load(error);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        *functions[i].place = dlsym(library, functions[i].name);
        if (!*functions[i].place)
            return fail_to_load(error);
    }
    return true;
}
