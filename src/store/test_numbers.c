#include "store/test_numbers.h"

#include "store/name_file.h"

enum { FIRST_SLOTS = 1024, LOOK_AHEAD = 16 };

struct TestNumbers {
    NameFile *names;
    GArray *keys; /* by number up to `end`, and after that those of the tickets that have no number yet */
    guint32 end;
    GArray *numbers; /* by ticket */
    guint32 *slots;  /* open addressing, at most two thirds full */
    guint32 mask;
    guint32 last_found;
};

TestNumbers *test_numbers_new(void)
{
    TestNumbers *test_numbers = g_new(TestNumbers, 1);
    *test_numbers = (TestNumbers){
        .names = name_file_new(),
        .keys = g_array_new(FALSE, FALSE, sizeof(TestKey)),
        .end = 1,
        .numbers = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .slots = g_new0(guint32, FIRST_SLOTS),
        .mask = FIRST_SLOTS - 1,
    };
    /* Ticket 0 and number 0 stand for none. */
    g_array_append_vals(test_numbers->keys, &(TestKey){0}, 1);
    g_array_append_vals(test_numbers->numbers, &(guint32){0}, 1);
    return test_numbers;
}

void test_numbers_free(TestNumbers *test_numbers)
{
    name_file_free(test_numbers->names);
    g_array_unref(test_numbers->keys);
    g_array_unref(test_numbers->numbers);
    g_free(test_numbers->slots);
    g_free(test_numbers);
}

bool test_numbers_add(TestNumbers *test_numbers, const Test *test, guint32 *ticket, GError **error)
{
    guint waiting = test_numbers->keys->len - test_numbers->end;
    *ticket = test_numbers->numbers->len + waiting;
    TestKey key = test_key_of(test);
    g_array_append_val(test_numbers->keys, key);
    return name_file_append(test_numbers->names, test, error);
}

TestNumbers *test_numbers_of_history(const History *history, GError **error)
{
    static const Test gap = {.id = "", .suite = "", .name = ""};
    g_autoptr(TestNumbers) test_numbers = test_numbers_new();
    for (guint32 number = 1; number < history_test_end(history); number++) {
        const Test *test = history_test(history, number);
        guint32 ticket;
        if (!test_numbers_add(test_numbers, test->id ? test : &gap, &ticket, error))
            return NULL;
    }
    return g_steal_pointer(&test_numbers);
}

static TestKey *key_at(const TestNumbers *test_numbers, guint32 index)
{
    return &g_array_index(test_numbers->keys, TestKey, index);
}

/* A slot holds a number in the bits of the mask, and above them these bits of its key, so that most misses
 * need not look the key up. */
static guint32 check_bits(const TestNumbers *test_numbers, const TestKey *key)
{
    return key->id[1] & ~test_numbers->mask;
}

static guint32 *find_slot(const TestNumbers *test_numbers, const TestKey *key)
{
    guint32 mask = test_numbers->mask;
    for (guint32 at = key->id[0];; at++) {
        guint32 *slot = &test_numbers->slots[at & mask];
        if (!*slot)
            return slot;
        if ((*slot & ~mask) == check_bits(test_numbers, key) &&
            test_key_is_same_test(key_at(test_numbers, *slot & mask), key))
            return slot;
    }
}

/* The table outgrows the processor's caches, so this also starts to fetch the slot of a later key. */
static guint32 *find_slot_in_turn(const TestNumbers *test_numbers, guint32 index)
{
    const TestKey *later = key_at(test_numbers, MIN(index + LOOK_AHEAD, test_numbers->keys->len - 1));
    __builtin_prefetch(&test_numbers->slots[later->id[0] & test_numbers->mask]);
    return find_slot(test_numbers, key_at(test_numbers, index));
}

static void make_room(TestNumbers *test_numbers)
{
    size_t wanted = (size_t)test_numbers->keys->len * 3 / 2;
    if (wanted <= test_numbers->mask)
        return;
    size_t size = (size_t)1 << g_bit_storage(wanted);
    g_free(test_numbers->slots);
    test_numbers->slots = g_new0(guint32, size);
    test_numbers->mask = (guint32)(size - 1);
    for (guint32 number = 1; number < test_numbers->end; number++)
        *find_slot_in_turn(test_numbers, number) =
            number | check_bits(test_numbers, key_at(test_numbers, number));
}

static guint32 number_key(TestNumbers *test_numbers, guint32 index)
{
    TestKey key = *key_at(test_numbers, index);
    guint32 *slot = find_slot_in_turn(test_numbers, index);
    if (!*slot) {
        *slot = test_numbers->end | check_bits(test_numbers, &key);
        *key_at(test_numbers, test_numbers->end) = key;
        return test_numbers->end++;
    }
    guint32 number = *slot & test_numbers->mask;
    if (key.address)
        key_at(test_numbers, number)->address = key.address;
    return number;
}

const guint32 *test_numbers_redeem(TestNumbers *test_numbers, GArray *rows)
{
    make_room(test_numbers);
    guint32 first_waiting = test_numbers->end;
    guint32 first_ticket = test_numbers->numbers->len;
    guint waiting = test_numbers->keys->len - first_waiting;
    guint32 *numbers = (guint32 *)g_array_set_size(test_numbers->numbers, first_ticket + waiting)->data;
    for (guint i = 0; i < waiting; i++)
        numbers[first_ticket + i] = number_key(test_numbers, first_waiting + i);
    g_array_set_size(test_numbers->keys, test_numbers->end);
    for (guint i = 0; i < rows->len; i++)
        rows_at(rows, i)->test = numbers[rows_at(rows, i)->test];
    return numbers;
}

guint32 test_numbers_end(const TestNumbers *test_numbers)
{
    return test_numbers->end;
}

guint32 test_numbers_find(TestNumbers *test_numbers, const TestKey *key)
{
    /* Tests mostly come in the order that they came in before. */
    guint32 number = test_numbers->last_found + 1;
    if (number >= test_numbers->end || !test_key_is_same_test(key_at(test_numbers, number), key))
        number = *find_slot(test_numbers, key) & test_numbers->mask;
    if (number)
        test_numbers->last_found = number;
    return number;
}

const TestKey *test_numbers_key(const TestNumbers *test_numbers, guint32 number)
{
    return key_at(test_numbers, number);
}

bool test_numbers_visit(TestNumbers *test_numbers,
                        void (*visit)(void *data, guint32 number, const Test *test), void *data,
                        GError **error)
{
    if (!name_file_rewind(test_numbers->names, error))
        return false;
    for (guint32 ticket = 1; ticket < test_numbers->numbers->len; ticket++) {
        Test test;
        if (!name_file_read(test_numbers->names, &test, error))
            return false;
        visit(data, g_array_index(test_numbers->numbers, guint32, ticket), &test);
    }
    return true;
}
