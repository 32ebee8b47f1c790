#include "model/match/disabled_name.h"

/* An instantiation, a suite and a name. */
enum { MOST_PREFIXES = 3 };

static guint find_prefixes(const char *name, const char *prefixes[MOST_PREFIXES])
{
    guint count = 0;
    const char *at = strstr(name, DISABLED_PREFIX);
    /* Other runners' tests have parameters in brackets. */
    if (!at || strchr(name, '['))
        return 0;
    for (; at && count < MOST_PREFIXES; at = strstr(at + 1, DISABLED_PREFIX))
        if (at == name || strchr(":./", at[-1]))
            prefixes[count++] = at;
    return count;
}

/* `dropped` has a bit for each prefix. */
static char *drop_prefixes(const char *name, const char *const *prefixes, guint count, guint dropped)
{
    GString *rest = g_string_new(name);
    for (guint i = count; i-- > 0;)
        if (dropped & 1U << i)
            g_string_erase(rest, prefixes[i] - name, strlen(DISABLED_PREFIX));
    return g_string_free(rest, FALSE);
}

char *disabled_name_plain(const char *name)
{
    const char *prefixes[MOST_PREFIXES];
    guint count = find_prefixes(name, prefixes);
    return count ? drop_prefixes(name, prefixes, count, G_MAXUINT) : NULL;
}

GPtrArray *disabled_name_successors(const char *name)
{
    const char *prefixes[MOST_PREFIXES];
    guint count = find_prefixes(name, prefixes);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint dropped = 1; dropped < 1U << count; dropped++)
        g_ptr_array_add(names, drop_prefixes(name, prefixes, count, dropped));
    return names;
}
