#include "ops/share/test_choice.h"

#include "model/judge/facet_keys.h"
#include "model/judge/name_screen.h"

struct TestChoice {
    const Registry *registry;
    GHashTable *loose_keys;
    /* NULL until they are needed, and whenever a new key is met. */
    NameScreen *of_entries;
    NameScreen *of_exemptions;
};

TestChoice *test_choice_new(const Registry *registry)
{
    TestChoice *choice = g_new0(TestChoice, 1);
    choice->registry = registry;
    choice->loose_keys = word_set_new();
    return choice;
}

static void forget_screens(TestChoice *choice)
{
    g_clear_pointer(&choice->of_entries, name_screen_free);
    g_clear_pointer(&choice->of_exemptions, name_screen_free);
}

void test_choice_free(TestChoice *choice)
{
    forget_screens(choice);
    g_hash_table_unref(choice->loose_keys);
    g_free(choice);
}

void test_choice_meet_run(TestChoice *choice, const Run *run, const Unpulled *contents)
{
    guint known = g_hash_table_size(choice->loose_keys);
    key_set_add(choice->loose_keys, run->tags);
    key_set_add(choice->loose_keys, run->shared_keys);
    word_set_add_all(choice->loose_keys, contents->property_keys);
    word_set_add_all(choice->loose_keys, contents->sample_keys);
    if (g_hash_table_size(choice->loose_keys) > known)
        forget_screens(choice);
}

bool test_choice_wants(TestChoice *choice, const Test *test)
{
    if (!choice->of_entries) {
        Registry exemptions = *choice->registry;
        exemptions.entries = exemptions.exemptions;
        choice->of_entries = name_screen_new(choice->registry, choice->loose_keys);
        choice->of_exemptions = name_screen_new(&exemptions, choice->loose_keys);
    }
    if (name_screen_find(choice->of_entries, test)->len)
        return true;
    return choice->registry->exemptions->len && name_screen_find(choice->of_exemptions, test)->len;
}
