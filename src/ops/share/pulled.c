#include "ops/share/pulled.h"

static void unread_run_clear(void *data)
{
    UnreadRun *run = data;
    g_free(run->name);
    g_free(run->why);
}

Pulled pulled_new(void)
{
    GArray *unread = g_array_new(FALSE, FALSE, sizeof(UnreadRun));
    g_array_set_clear_func(unread, unread_run_clear);
    return (Pulled){.unread = unread, .topped_up = g_hash_table_new(NULL, NULL)};
}

void pulled_clear(Pulled *pulled)
{
    g_clear_pointer(&pulled->unread, g_array_unref);
    g_clear_pointer(&pulled->topped_up, g_hash_table_unref);
}

void pulled_add_unread(Pulled *pulled, const char *name, const char *why)
{
    for (guint i = 0; i < pulled->unread->len; i++)
        if (g_str_equal(g_array_index(pulled->unread, UnreadRun, i).name, name))
            return;
    UnreadRun run = {.name = g_strdup(name), .why = g_strdup(why)};
    g_array_append_val(pulled->unread, run);
}
