#include "model/match/subject.h"

#include "model/match/sample.h"
#include "model/match/test_forms.h"

static bool is_in(GHashTable *keys, const char *key)
{
    return keys && g_hash_table_contains(keys, key);
}

static const char *built_in_value(const Subject *subject, const char *key)
{
    if (g_str_equal(key, "name"))
        return subject->test->name;
    if (g_str_equal(key, "test") || test_form_is_key(key))
        return subject->test->id;
    if (g_str_equal(key, "suite"))
        return subject->test->suite;
    return g_str_equal(key, "config") ? subject->config : NULL;
}

const char *subject_first(const Subject *subject, const char *key, ValueCursor *cursor)
{
    *cursor = (ValueCursor){0};
    if (is_in(subject->hidden_keys, key))
        return NULL;
    const char *built_in = built_in_value(subject, key);
    if (built_in)
        return built_in;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        FACETS_EACH (facet, subject->layers[layer]) {
            if (g_str_equal(facet.key, key)) {
                *cursor = (ValueCursor){subject->layers[layer], facet};
                return facet.value;
            }
        }
    }
    return NULL;
}

const char *subject_next(ValueCursor *cursor)
{
    const char *key = cursor->at.key;
    while (facets_next(cursor->layer, &cursor->at))
        if (g_str_equal(cursor->at.key, key))
            return cursor->at.value;
    return NULL;
}

const char *subject_get(const Subject *subject, const char *key)
{
    ValueCursor cursor;
    return subject_first(subject, key, &cursor);
}

bool subject_may_have(const Subject *subject, const char *key)
{
    if (is_in(subject->hidden_keys, key) || is_in(subject->open_keys, key))
        return true;
    if (subject->is_sample)
        return sample_is_unread(subject->layers[LAYER_SAMPLE], key);
    return facet_key_is_sample(key);
}

Facets *subject_flatten(const Subject *subject)
{
    Facets *all = facets_new();
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        facets_fill(all, subject->layers[layer]);
    return all;
}
