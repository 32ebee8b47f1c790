#include "model/history/test_set.h"

#include <limits.h>

struct TestSet {
    GArray *bytes;
};

TestSet *test_set_new(void)
{
    TestSet *set = g_new(TestSet, 1);
    set->bytes = g_array_new(FALSE, TRUE, sizeof(guint8));
    return set;
}

TestSet *test_set_from_bytes(const void *bytes, size_t size)
{
    TestSet *set = test_set_new();
    g_array_append_vals(set->bytes, bytes, (guint)size);
    return set;
}

const guint8 *test_set_bytes(const TestSet *set, size_t *size)
{
    *size = set->bytes->len;
    return (const guint8 *)(*size ? set->bytes->data : "");
}

void test_set_free(TestSet *set)
{
    g_array_unref(set->bytes);
    g_free(set);
}

static guint8 byte_at(const TestSet *set, guint index)
{
    return index < set->bytes->len ? g_array_index(set->bytes, guint8, index) : 0;
}

static void add_bits(TestSet *set, guint index, guint8 bits)
{
    if (index >= set->bytes->len)
        g_array_set_size(set->bytes, index + 1);
    g_array_index(set->bytes, guint8, index) |= bits;
}

void test_set_add(TestSet *set, guint32 test)
{
    add_bits(set, test / CHAR_BIT, (guint8)(1U << test % CHAR_BIT));
}

void test_set_add_all(TestSet *set, const TestSet *others)
{
    for (guint i = others->bytes->len; i-- > 0;)
        add_bits(set, i, byte_at(others, i));
}

void test_set_remove_all(TestSet *set, const TestSet *others)
{
    for (guint i = 0; i < set->bytes->len; i++)
        g_array_index(set->bytes, guint8, i) &= (guint8)~byte_at(others, i);
}

void test_set_keep(TestSet *set, const TestSet *others)
{
    for (guint i = 0; i < set->bytes->len; i++)
        g_array_index(set->bytes, guint8, i) &= byte_at(others, i);
}

bool test_set_has(const TestSet *set, guint32 test)
{
    return byte_at(set, test / CHAR_BIT) & 1U << test % CHAR_BIT;
}

bool test_set_has_any(const TestSet *set, const TestSet *others)
{
    for (guint i = 0; i < others->bytes->len; i++)
        if (byte_at(others, i) & byte_at(set, i))
            return true;
    return false;
}

bool test_set_has_all(const TestSet *set, const TestSet *others)
{
    for (guint i = 0; i < others->bytes->len; i++)
        if (byte_at(others, i) & ~byte_at(set, i))
            return false;
    return true;
}

guint test_set_count(const TestSet *set)
{
    guint count = 0;
    for (guint i = 0; i < set->bytes->len; i++)
        count += (guint)__builtin_popcount(byte_at(set, i));
    return count;
}

guint32 test_set_next(const TestSet *set, guint32 after)
{
    for (guint32 test = after + 1; test / CHAR_BIT < set->bytes->len;) {
        unsigned rest_of_byte = byte_at(set, test / CHAR_BIT) >> test % CHAR_BIT;
        if (rest_of_byte)
            return test + (guint32)__builtin_ctz(rest_of_byte);
        test += CHAR_BIT - test % CHAR_BIT;
    }
    return 0;
}
