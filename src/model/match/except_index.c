#include "model/match/except_index.h"

#include "model/match/shelf.h"
#include "model/match/test_forms.h"

enum { MOST_TRIED_IN_TURN = 16 };

typedef struct {
    Selector *match;
    guint index;
} FiledExcept;

static const Selector *match_of(const void *except)
{
    return ((const FiledExcept *)except)->match;
}

static guint index_of(const void *except)
{
    return ((const FiledExcept *)except)->index;
}

static const ShelfKind of_excepts = {.match_of = match_of, .index_of = index_of};

struct ExceptIndex {
    guint count;
    /* These are made at the first search, which many commands never get to. */
    FiledExcept *excepts;
    Shelf *shelf;
};

ExceptIndex *except_index_new(const GPtrArray *excepts)
{
    if (excepts->len <= MOST_TRIED_IN_TURN)
        return NULL;
    ExceptIndex *index = g_new0(ExceptIndex, 1);
    index->count = excepts->len;
    return index;
}

void except_index_free(ExceptIndex *index)
{
    g_clear_pointer(&index->shelf, shelf_free);
    g_free(index->excepts);
    g_free(index);
}

static bool is_part_of_identity(const char *key)
{
    return g_strv_contains((const char *const[]){"test", "suite", "name", NULL}, key) ||
           test_form_is_key(key);
}

/* Only by a test's identity: any other facet is often unknown, and then the shelf is of no use. */
static void fill_shelf(ExceptIndex *index, const GPtrArray *excepts)
{
    g_autoptr(GPtrArray) filed = g_ptr_array_sized_new(excepts->len);
    g_autoptr(GHashTable) other_keys = g_hash_table_new(g_str_hash, g_str_equal);
    index->excepts = g_new(FiledExcept, excepts->len);
    for (guint i = 0; i < excepts->len; i++) {
        Selector *except = excepts->pdata[i];
        index->excepts[i] = (FiledExcept){.match = except, .index = i};
        g_ptr_array_add(filed, &index->excepts[i]);
        for (guint j = 0; j < except->clauses->len; j++)
            if (!is_part_of_identity(selector_at(except, j)->key))
                g_hash_table_add(other_keys, (char *)selector_at(except, j)->key);
    }
    index->shelf = shelf_new(&of_excepts, filed, other_keys);
}

/* The shelf leaves out an `except` that is unknown for want of the facet that it is filed by. */
static bool may_lose_unknown(const Shelf *shelf, const Subject *subject)
{
    return (subject->hidden_keys && shelf_indexes_any(shelf, subject->hidden_keys)) ||
           (subject->open_keys && shelf_indexes_any(shelf, subject->open_keys));
}

static Truth try_each(const GPtrArray *selectors, const Subject *subject)
{
    Truth truth = TRUTH_FALSE;
    for (guint i = 0; i < selectors->len && truth != TRUTH_TRUE; i++)
        truth = truth_or(truth, selector_matches(selectors->pdata[i], subject));
    return truth;
}

Truth excepts_match(const GPtrArray *excepts, ExceptIndex *index, const Subject *subject)
{
    if (!index || index->count != excepts->len)
        return try_each(excepts, subject);
    if (!index->shelf)
        fill_shelf(index, excepts);
    if (may_lose_unknown(index->shelf, subject))
        return try_each(excepts, subject);
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    shelf_find(index->shelf, subject, found);
    for (guint i = 0; i < found->len; i++)
        found->pdata[i] = ((FiledExcept *)found->pdata[i])->match;
    return try_each(found, subject);
}
