#include "remote/postgres/library.h"

#include <dlfcn.h>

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
    void *library = dlopen("libpq.so.5", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail_to_load(error);
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        *functions[i].place = dlsym(library, functions[i].name);
        if (!*functions[i].place)
            return fail_to_load(error);
    }
    return true;
}
