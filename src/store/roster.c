#include "store/roster.h"

#include "base/file.h"
#include "base/text.h"

enum { FIRST_SLOTS = 1024, LOOK_AHEAD = 16 };

/* Before a test's texts in the file. Most share their suite with the one before, which is not written again.
 */
typedef struct {
    guint32 number;
    guint32 suite_size, name_size, address_size; /* with the NUL; 0 for the same suite, and for no address */
} Heading;

struct Roster {
    GArray *keys;   /* of WideHash, by number */
    guint32 *slots; /* open addressing, at most half full */
    guint32 mask, last_found;
    FILE *file;
    guint records;
    GString *suite;
    bool has_addresses;
    char buffer[SCRATCH_BUFFER_BYTES];
};

Roster *roster_new(void)
{
    return g_memdup2(&(Roster){g_array_set_size(g_array_new(FALSE, TRUE, sizeof(WideHash)), 1),
                               g_new0(guint32, FIRST_SLOTS), FIRST_SLOTS - 1, .suite = g_string_new(NULL)},
                     sizeof(Roster));
}

void roster_free(Roster *roster)
{
    if (roster->file)
        fclose(roster->file);
    g_array_unref(roster->keys);
    g_string_free(roster->suite, TRUE);
    g_free(roster->slots);
    g_free(roster);
}

static bool has_key(const Roster *roster, guint32 number, WideHash key)
{
    const WideHash *own = &g_array_index(roster->keys, WideHash, number);
    return own->low == key.low && own->high == key.high;
}

/* A slot holds a number in the bits of the mask, and above them bits of its key, so that most misses need not
 * look the key up. */
static guint32 *find_slot(const Roster *roster, WideHash key)
{
    for (guint64 at = key.low;; at++) {
        guint32 *slot = &roster->slots[at & roster->mask];
        if (!*slot || (!((*slot ^ key.high) & ~roster->mask) && has_key(roster, *slot & roster->mask, key)))
            return slot;
    }
}

static void fill_slot(const Roster *roster, guint32 *slot, guint32 number)
{
    *slot = number | ((guint32)g_array_index(roster->keys, WideHash, number).high & ~roster->mask);
}

static void make_room(Roster *roster)
{
    if (roster->keys->len <= roster->mask / 2)
        return;
    roster->mask = roster->mask * 2 + 1;
    g_free(roster->slots);
    roster->slots = g_new0(guint32, (size_t)roster->mask + 1);
    const WideHash *keys = (const WideHash *)roster->keys->data;
    for (guint32 number = 1; number < roster->keys->len; number++) {
        __builtin_prefetch(
            &roster->slots[keys[MIN(number + LOOK_AHEAD, roster->keys->len - 1)].low & roster->mask]);
        fill_slot(roster, find_slot(roster, keys[number]), number);
    }
}

static bool put(Roster *roster, const void *bytes, size_t size)
{
    return !size || fwrite_unlocked(bytes, size, 1, roster->file) == 1;
}

static bool write_test(Roster *roster, guint32 number, const Test *test, GError **error)
{
    if (!roster->file && !(roster->file = file_open_scratch(roster->buffer, error)))
        return false;
    Heading heading = {number, 0, (guint32)strlen(test->name) + 1,
                       test->address ? (guint32)strlen(test->address) + 1 : 0};
    if (!g_str_equal(roster->suite->str, test->suite))
        heading.suite_size = (guint32)g_string_assign(roster->suite, test->suite)->len + 1;
    roster->records++;
    roster->has_addresses |= test->address != NULL;
    return (put(roster, &heading, sizeof heading) && put(roster, test->suite, heading.suite_size) &&
            put(roster, test->name, heading.name_size) && put(roster, test->address, heading.address_size)) ||
           file_fail_scratch(error);
}

bool roster_add(Roster *roster, const Test *test, guint32 *number, GError **error)
{
    make_room(roster);
    WideHash key = digest_wide(test->id);
    guint32 *slot = find_slot(roster, key);
    bool is_new = !*slot;
    if (is_new)
        fill_slot(roster, slot, g_array_append_val(roster->keys, key)->len - 1);
    *number = *slot & roster->mask;
    return !(is_new || test->address) || write_test(roster, *number, test, error);
}

Roster *roster_of_history(const History *history, GError **error)
{
    g_autoptr(Roster) roster = roster_new();
    for (guint32 number = 1, given; number < history->tests->len; number++) {
        const Test *test = history_test(history, number);
        if (test->id && !roster_add(roster, test, &given, error))
            return NULL;
        g_array_set_size(roster->keys, number + 1);
        make_room(roster);
    }
    return g_steal_pointer(&roster);
}

guint32 roster_end(const Roster *roster)
{
    return roster->keys->len;
}

guint32 roster_find(Roster *roster, const char *id)
{
    WideHash key = digest_wide(id);
    /* Tests mostly come in the order that they came in before. */
    bool is_next = roster->last_found + 1 < roster->keys->len && has_key(roster, roster->last_found + 1, key);
    return roster->last_found = is_next ? roster->last_found + 1 : *find_slot(roster, key) & roster->mask;
}

bool roster_has_addresses(const Roster *roster)
{
    return roster->has_addresses;
}

static bool get_text(Roster *roster, GString *text, guint32 size)
{
    return !size || fread_unlocked(g_string_set_size(text, size - 1)->str, size, 1, roster->file) == 1;
}

bool roster_visit(Roster *roster, void (*visit)(void *data, guint32 number, const Test *test), void *data,
                  GError **error)
{
    g_autoptr(GString) id = g_string_new(NULL), suite = g_string_new(NULL), name = g_string_new(NULL),
                       address = g_string_new(NULL);
    if (roster->file && (fflush(roster->file) != 0 || fseek(roster->file, 0, SEEK_SET) != 0))
        return file_fail_scratch(error);
    for (guint i = 0; i < roster->records; i++) {
        Heading heading;
        if (fread_unlocked(&heading, sizeof heading, 1, roster->file) != 1 ||
            !get_text(roster, suite, heading.suite_size) || !get_text(roster, name, heading.name_size) ||
            !get_text(roster, address, heading.address_size))
            return file_fail_scratch(error);
        test_format_id(id, suite->str, name->str);
        visit(data, heading.number,
              &(Test){id->str, suite->str, name->str, heading.address_size ? address->str : NULL});
    }
    return true;
}
