#include "model/match/clues.h"

#include "base/digest.h"
#include "base/order.h"

enum {
    CROWD = 8,     /* up to this many entries can be tried one by one */
    SHORT_TEXT = 6 /* up to this many bytes turn up in many names by chance */
};

static guint clue_hash(const void *clue)
{
    return digest_string_hash(((const Clue *)clue)->text);
}

static gboolean clue_equal(const void *a, const void *b)
{
    const Clue *x = a;
    const Clue *y = b;
    return x->key == y->key && x->place == y->place && g_str_equal(x->text, y->text);
}

static void clue_free(void *data)
{
    Clue *clue = data;
    g_clear_pointer(&clue->entries, g_ptr_array_unref);
    g_clear_pointer(&clue->by_partner, g_hash_table_unref);
    g_free(clue->text);
    g_free(clue);
}

GHashTable *clues_new(void)
{
    return g_hash_table_new_full(clue_hash, clue_equal, clue_free, NULL);
}

/* Takes the text of `wanted`. */
static Clue *share_clue(GHashTable *clues, Clue wanted)
{
    Clue *clue = g_hash_table_lookup(clues, &wanted);
    if (clue) {
        g_free(wanted.text);
    } else {
        clue = g_memdup2(&wanted, sizeof wanted);
        g_hash_table_add(clues, clue);
    }
    clue->sharers++;
    return clue;
}

static GPtrArray *clues_of_way(GHashTable *clues, const char *key, const char *way)
{
    GPtrArray *needed = g_ptr_array_new();
    for (const char *at = way; *at; at += strspn(at, OUTLINE_GAP)) {
        size_t length = strcspn(at, OUTLINE_GAP);
        CluePlace place = at == way ? CLUE_START : CLUE_INSIDE;
        if (length)
            g_ptr_array_add(
                needed, share_clue(clues, (Clue){.key = key, .place = place, .text = g_strndup(at, length)}));
        at += length;
    }
    return needed;
}

static void add_ways(GHashTable *clues, const char *key, const Pattern *pattern, GPtrArray *ways)
{
    if (pattern->kind == PATTERN_EXACT) {
        GPtrArray *needed = g_ptr_array_new();
        Clue whole = {.key = key, .place = CLUE_WHOLE, .text = pattern_prefix(pattern, key)};
        g_ptr_array_add(needed, share_clue(clues, whole));
        g_ptr_array_add(ways, needed);
        return;
    }
    g_auto(GStrv) outline = pattern_outline(pattern, key);
    for (char **way = outline; *way; way++)
        g_ptr_array_add(ways, clues_of_way(clues, key, *way));
}

GPtrArray *clues_of_clause(GHashTable *clues, const Clause *clause)
{
    g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < clause->patterns->len; i++)
        add_ways(clues, clause->key, clause->patterns->pdata[i], ways);
    for (guint i = 0; i < ways->len; i++)
        if (((GPtrArray *)ways->pdata[i])->len == 0)
            return NULL;
    return g_steal_pointer(&ways);
}

int clue_compare_indirect(const void *a, const void *b)
{
    const Clue *x = *(Clue *const *)a;
    const Clue *y = *(Clue *const *)b;
    int order = order_numbers(MAX(x->sharers, CROWD), MAX(y->sharers, CROWD));
    return order ? order : order_numbers((gint64)strlen(y->text), (gint64)strlen(x->text));
}

bool clue_is_weak(const Clue *clue)
{
    return clue->sharers > CROWD || (clue->place != CLUE_WHOLE && strlen(clue->text) <= SHORT_TEXT);
}
