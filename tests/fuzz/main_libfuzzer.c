/* What libFuzzer calls. FUZZ_TARGET names the target. */
#include "tests/fuzz/targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size);

static void abort_on_message(const char *domain, GLogLevelFlags level G_GNUC_UNUSED, const char *message,
                             void *data G_GNUC_UNUSED)
{
    g_printerr("ERROR: %s: %s\n", domain ? domain : "unskip", message);
    abort();
}

static const FuzzTarget *choose_target(void)
{
    for (const FuzzTarget *target = fuzz_targets; target->name; target++)
        if (g_strcmp0(target->name, g_getenv("FUZZ_TARGET")) == 0)
            return target;
    g_printerr("FUZZ_TARGET must name a folder in tests/fuzz/seeds\n");
    exit(2);
}

int LLVMFuzzerTestOneInput(const guint8 *data, size_t size)
{
    static const FuzzTarget *target;
    if (!target) {
        target = choose_target();
        /* GLib's own way to stop is SIGTRAP, for which libFuzzer does not save the input. */
        g_log_set_default_handler(abort_on_message, NULL);
    }
    fuzz_run(target, data, size);
    return 0;
}
