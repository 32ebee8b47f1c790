#include "store/test_numbers.h"

#include "base/file.h"
#include "base/text.h"

enum { FIRST_SLOTS = 1024, LOOK_AHEAD = 16 };

/* Before a test's texts in the file. Most share their suite with the one before, which is not written again.
 */
typedef struct {
    guint32 number;
    guint32 suite_size, name_size, address_size; /* with the NUL; 0 for the same suite, and for no address */
} Heading;

struct TestNumbers {
    GArray *keys;   /* of WideHash, by number */
    guint32 *slots; /* open addressing, at most half full */
    guint32 mask, last_found;
    FILE *file;
    guint records;
    GString *suite;
    bool has_addresses;
    char buffer[SCRATCH_BUFFER_BYTES];
};

TestNumbers *test_numbers_new(void)
{
    return g_memdup2(&(TestNumbers){g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WideHash)), 1),
                                    g_new0(guint32, FIRST_SLOTS), FIRST_SLOTS - 1,
                                    .suite = g_string_new(NULL)},
                     sizeof(TestNumbers));
}

void test_numbers_free(TestNumbers *test_numbers)
{
    if (test_numbers->file)
        fclose(test_numbers->file);
    g_array_unref(test_numbers->keys);
    g_string_free(test_numbers->suite, TRUE);
    g_free(test_numbers->slots);
    g_free(test_numbers);
}

static bool has_key(const TestNumbers *test_numbers, guint32 number, WideHash key)
{
    const WideHash *own = &g_array_index(test_numbers->keys, WideHash, number);
    return own->low == key.low && own->high == key.high;
}

/* A slot holds a number in the bits of the mask, and above them bits of its key, so that most misses need not
 * look the key up. */
static guint32 *find_slot(const TestNumbers *test_numbers, WideHash key)
{
    for (guint64 at = key.low;; at++) {
        guint32 *slot = &test_numbers->slots[at & test_numbers->mask];
        if (!*slot || (!((*slot ^ key.high) & ~test_numbers->mask) &&
                       has_key(test_numbers, *slot & test_numbers->mask, key)))
            return slot;
    }
}

static void fill_slot(const TestNumbers *test_numbers, guint32 *slot, guint32 number)
{
    *slot =
        number | ((guint32)g_array_index(test_numbers->keys, WideHash, number).high & ~test_numbers->mask);
}

static void make_room(TestNumbers *test_numbers)
{
    if (test_numbers->keys->len <= test_numbers->mask / 2)
        return;
    test_numbers->mask = test_numbers->mask * 2 + 1;
    g_free(test_numbers->slots);
    test_numbers->slots = g_new0(guint32, (size_t)test_numbers->mask + 1);
    const WideHash *keys = (const WideHash *)test_numbers->keys->data;
    for (guint32 number = 1; number < test_numbers->keys->len; number++) {
        __builtin_prefetch(
            &test_numbers->slots[keys[MIN(number + LOOK_AHEAD, test_numbers->keys->len - 1)].low &
                                 test_numbers->mask]);
        fill_slot(test_numbers, find_slot(test_numbers, keys[number]), number);
    }
}

static bool put(TestNumbers *test_numbers, const void *bytes, size_t size)
{
    return !size || fwrite_unlocked(bytes, size, 1, test_numbers->file) == 1;
}

static bool write_test(TestNumbers *test_numbers, guint32 number, const Test *test, GError **error)
{
    if (!test_numbers->file && !(test_numbers->file = file_open_scratch(test_numbers->buffer, error)))
        return false;
    Heading heading = {number, 0, (guint32)strlen(test->name) + 1,
                       test->address ? (guint32)strlen(test->address) + 1 : 0};
    if (!g_str_equal(test_numbers->suite->str, test->suite))
        heading.suite_size = (guint32)g_string_assign(test_numbers->suite, test->suite)->len + 1;
    test_numbers->records++;
    test_numbers->has_addresses |= test->address != NULL;
    return (put(test_numbers, &heading, sizeof heading) &&
            put(test_numbers, test->suite, heading.suite_size) &&
            put(test_numbers, test->name, heading.name_size) &&
            put(test_numbers, test->address, heading.address_size)) ||
           file_fail_scratch(error);
}

bool test_numbers_add(TestNumbers *test_numbers, const Test *test, guint32 *number, GError **error)
{
    make_room(test_numbers);
    WideHash key = digest_wide(test->id);
    guint32 *slot = find_slot(test_numbers, key);
    bool is_new = !*slot;
    if (is_new)
        fill_slot(test_numbers, slot, g_array_append_val(test_numbers->keys, key)->len - 1);
    *number = *slot & test_numbers->mask;
    return !(is_new || test->address) || write_test(test_numbers, *number, test, error);
}

TestNumbers *test_numbers_of_history(const History *history, GError **error)
{
    g_autoptr(TestNumbers) test_numbers = test_numbers_new();
    for (guint32 number = 1, given; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        if (test->id && !test_numbers_add(test_numbers, test, &given, error))
            return NULL;
        g_array_set_size(test_numbers->keys, number + 1);
        make_room(test_numbers);
    }
    return g_steal_pointer(&test_numbers);
}

guint32 test_numbers_end(const TestNumbers *test_numbers)
{
    return test_numbers->keys->len;
}

guint32 test_numbers_find(TestNumbers *test_numbers, const char *id)
{
    WideHash key = digest_wide(id);
    /* Tests mostly come in the order that they came in before. */
    bool is_next = test_numbers->last_found + 1 < test_numbers->keys->len &&
                   has_key(test_numbers, test_numbers->last_found + 1, key);
    return test_numbers->last_found =
               is_next ? test_numbers->last_found + 1 : *find_slot(test_numbers, key) & test_numbers->mask;
}

bool test_numbers_has_addresses(const TestNumbers *test_numbers)
{
    return test_numbers->has_addresses;
}

static bool get_text(TestNumbers *test_numbers, GString *text, guint32 size)
{
    return !size || fread_unlocked(g_string_set_size(text, size - 1)->str, size, 1, test_numbers->file) == 1;
}

bool test_numbers_visit(TestNumbers *test_numbers,
                        void (*visit)(void *data, guint32 number, const Test *test), void *data,
                        GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL), suite = g_string_new(NULL), name = g_string_new(NULL),
                       address = g_string_new(NULL);
    if (test_numbers->file &&
        (fflush(test_numbers->file) != 0 || fseek(test_numbers->file, 0, SEEK_SET) != 0))
        return file_fail_scratch(error);
    for (guint i = 0; i < test_numbers->records; i++) {
        Heading heading;
        if (fread_unlocked(&heading, sizeof heading, 1, test_numbers->file) != 1 ||
            !get_text(test_numbers, suite, heading.suite_size) ||
            !get_text(test_numbers, name, heading.name_size) ||
            !get_text(test_numbers, address, heading.address_size))
            return file_fail_scratch(error);
        test_format_id(id, suite->str, name->str);
        visit(data, heading.number,
              &(Test){id->str, suite->str, name->str, heading.address_size ? address->str : NULL});
    }
    return true;
}
