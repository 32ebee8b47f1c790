#include "model/history/dictionary.h"

#include "base/digest.h"
#include "model/match/disabled_name.h"

enum { STRING_CHUNK_BYTES = 256 * 1024 };

Dictionary *dictionary_new(void)
{
    Dictionary *dictionary = g_new0(Dictionary, 1);
    dictionary->tests = g_array_new(FALSE, TRUE, sizeof(Test));
    dictionary->facet_sets = g_ptr_array_new_with_free_func((GDestroyNotify)facets_free);
    dictionary->strings = g_string_chunk_new(STRING_CHUNK_BYTES);
    dictionary->facet_numbers = g_hash_table_new(facets_hash, facets_equal);
    /* Number 0 stands for none. */
    g_array_set_size(dictionary->tests, 1);
    g_ptr_array_add(dictionary->facet_sets, NULL);
    return dictionary;
}

void dictionary_free(Dictionary *dictionary)
{
    g_clear_pointer(&dictionary->test_numbers, g_hash_table_unref);
    g_clear_pointer(&dictionary->twins, g_hash_table_unref);
    g_hash_table_unref(dictionary->facet_numbers);
    g_array_unref(dictionary->tests);
    g_ptr_array_unref(dictionary->facet_sets);
    g_string_chunk_free(dictionary->strings);
    g_free(dictionary);
}

void dictionary_put_test(Dictionary *dictionary, guint32 number, const Test *test)
{
    if (number >= dictionary->tests->len)
        g_array_set_size(dictionary->tests, number + 1);
    g_clear_pointer(&dictionary->twins, g_hash_table_unref);
    char *id = g_string_chunk_insert(dictionary->strings, test->id);
    /* Neighbours mostly share their suite, which saves looking it up. */
    const char *suite = dictionary_test(dictionary, number - 1)->suite;
    if (g_strcmp0(suite, test->suite) != 0)
        suite = g_string_chunk_insert_const(dictionary->strings, test->suite);
    *dictionary_test(dictionary, number) = (Test){
        .id = id,
        .suite = suite,
        .name = id + strlen(id) - strlen(test->name),
        .address = test->address ? g_string_chunk_insert(dictionary->strings, test->address) : NULL,
    };
    if (dictionary->test_numbers)
        g_hash_table_insert(dictionary->test_numbers, id, GUINT_TO_POINTER(number));
}

static void index_tests(Dictionary *dictionary)
{
    dictionary->test_numbers = g_hash_table_new(digest_string_hash, g_str_equal);
    for (guint32 number = 1; number < dictionary->tests->len; number++) {
        const char *id = dictionary_test(dictionary, number)->id;
        if (id)
            g_hash_table_insert(dictionary->test_numbers, (char *)id, GUINT_TO_POINTER(number));
    }
}

guint32 dictionary_find_test(Dictionary *dictionary, const char *id)
{
    if (!dictionary->test_numbers)
        index_tests(dictionary);
    return GPOINTER_TO_UINT(g_hash_table_lookup(dictionary->test_numbers, id));
}

guint32 dictionary_intern_test(Dictionary *dictionary, const Test *test)
{
    guint32 number = dictionary_find_test(dictionary, test->id);
    if (!number) {
        number = dictionary->tests->len;
        dictionary_put_test(dictionary, number, test);
    } else if (test->address && !dictionary_test(dictionary, number)->address) {
        dictionary_test(dictionary, number)->address =
            g_string_chunk_insert(dictionary->strings, test->address);
    }
    return number;
}

static void add_twin(Dictionary *dictionary, GArray *twins, guint32 number)
{
    g_array_append_val(twins, number);
    g_hash_table_insert(dictionary->twins, GUINT_TO_POINTER(number), g_array_ref(twins));
}

static void index_twins(Dictionary *dictionary)
{
    dictionary->twins = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_plain_id =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint32 number = 1; number < dictionary->tests->len; number++) {
        const char *id = dictionary_test(dictionary, number)->id;
        g_autofree char *plain_id = id ? disabled_name_plain(id) : NULL;
        if (!plain_id)
            continue;
        GArray *twins = g_hash_table_lookup(by_plain_id, plain_id);
        if (!twins) {
            twins = g_array_new(FALSE, FALSE, sizeof(guint32));
            guint32 plain = dictionary_find_test(dictionary, plain_id);
            if (plain)
                add_twin(dictionary, twins, plain);
            g_hash_table_insert(by_plain_id, g_steal_pointer(&plain_id), twins);
        }
        add_twin(dictionary, twins, number);
    }
}

const GArray *dictionary_twins(Dictionary *dictionary, guint32 number)
{
    if (!dictionary->twins)
        index_twins(dictionary);
    const GArray *twins = g_hash_table_lookup(dictionary->twins, GUINT_TO_POINTER(number));
    return twins && twins->len > 1 ? twins : NULL;
}

void dictionary_put_facets(Dictionary *dictionary, guint32 number, Facets *facets)
{
    if (number >= dictionary->facet_sets->len)
        g_ptr_array_set_size(dictionary->facet_sets, (gint)number + 1);
    dictionary->facet_sets->pdata[number] = facets;
    g_hash_table_insert(dictionary->facet_numbers, facets, GUINT_TO_POINTER(number));
}

guint32 dictionary_intern_facets(Dictionary *dictionary, const Facets *facets)
{
    if (facets_is_empty(facets))
        return 0;
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(dictionary->facet_numbers, facets));
    if (!number) {
        number = dictionary->facet_sets->len;
        dictionary_put_facets(dictionary, number, facets_copy(facets));
    }
    return number;
}
