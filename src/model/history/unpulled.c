#include "model/history/unpulled.h"

Unpulled *unpulled_new(void)
{
    Unpulled *unpulled = g_new(Unpulled, 1);
    *unpulled = (Unpulled){
        .tests = test_set_new(),
        .files = word_set_new(),
        .property_keys = word_set_new(),
        .sample_keys = word_set_new(),
    };
    return unpulled;
}

void unpulled_free(Unpulled *unpulled)
{
    test_set_free(unpulled->tests);
    g_hash_table_unref(unpulled->files);
    g_hash_table_unref(unpulled->property_keys);
    g_hash_table_unref(unpulled->sample_keys);
    g_free(unpulled);
}

void unpulled_add(Unpulled *unpulled, const Unpulled *other)
{
    test_set_add_all(unpulled->tests, other->tests);
    word_set_add_all(unpulled->files, other->files);
    word_set_add_all(unpulled->property_keys, other->property_keys);
    word_set_add_all(unpulled->sample_keys, other->sample_keys);
    unpulled->doubts_passes |= other->doubts_passes;
}

void unpulled_renumber(Unpulled *unpulled, const guint32 *numbers)
{
    g_autoptr(TestSet) old = unpulled->tests;
    unpulled->tests = test_set_new();
    TEST_SET_EACH (test, old)
        test_set_add(unpulled->tests, numbers[test]);
}
