#include "model/judge/name_screen.h"

#include "base/word_set.h"
#include "model/match/matcher.h"

struct NameScreen {
    GHashTable *unknown_keys;
    Matcher *matcher;
    Deriver *deriver;
    GPtrArray *found;
};

static void add_unless_built_in(void *key, void *value G_GNUC_UNUSED, void *set)
{
    if (!facet_key_is_built_in(key))
        word_set_add(set, key);
}

NameScreen *name_screen_new(const Registry *registry, GHashTable *loose_keys)
{
    g_autoptr(GHashTable) named_keys = registry_named_keys(registry);
    GHashTable *unknown_keys = word_set_new();
    g_hash_table_foreach(loose_keys, add_unless_built_in, unknown_keys);
    word_set_add(unknown_keys, "config");
    word_set_add(unknown_keys, "strict");
    /* Such a catalog can give any facet. */
    if (facet_rules_join_on_any(registry->rules, unknown_keys))
        g_hash_table_foreach(named_keys, add_unless_built_in, unknown_keys);
    NameScreen *screen = g_new(NameScreen, 1);
    *screen = (NameScreen){
        .unknown_keys = unknown_keys,
        .matcher = matcher_new(registry->entries, unknown_keys),
        .deriver = deriver_new(registry->rules),
        .found = g_ptr_array_new(),
    };
    deriver_focus(screen->deriver, named_keys, NULL);
    return screen;
}

void name_screen_free(NameScreen *screen)
{
    matcher_free(screen->matcher);
    deriver_free(screen->deriver);
    g_hash_table_unref(screen->unknown_keys);
    g_ptr_array_unref(screen->found);
    g_free(screen);
}

const GPtrArray *name_screen_find(NameScreen *screen, const Test *test)
{
    GPtrArray *found = screen->found;
    Subject subject = {.test = test, .hidden_keys = screen->unknown_keys};
    deriver_fill(screen->deriver, &subject);
    g_ptr_array_set_size(found, 0);
    matcher_find(screen->matcher, &subject, found);
    for (guint i = found->len; i-- > 0;)
        if (entry_selects(found->pdata[i], &subject) == TRUTH_FALSE)
            g_ptr_array_remove_index(found, i);
    return found;
}
