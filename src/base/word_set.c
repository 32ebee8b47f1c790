#include "base/word_set.h"

GHashTable *word_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void word_set_add(GHashTable *set, const char *word)
{
    if (!g_hash_table_contains(set, word))
        g_hash_table_add(set, g_strdup(word));
}

void word_set_add_all(GHashTable *set, GHashTable *others)
{
    g_autoptr(GList) words = g_hash_table_get_keys(others);
    for (const GList *word = words; word; word = word->next)
        word_set_add(set, word->data);
}

static gboolean is_missing_from(void *word, void *value G_GNUC_UNUSED, void *set)
{
    return !g_hash_table_contains(set, word);
}

bool word_set_has_all(GHashTable *set, GHashTable *others)
{
    return !g_hash_table_find(others, is_missing_from, set);
}

void word_set_pack(GHashTable *set, GString *bytes)
{
    bytes_append_number(bytes, g_hash_table_size(set));
    g_autoptr(GList) words = g_hash_table_get_keys(set);
    for (const GList *word = words; word; word = word->next)
        bytes_append_text(bytes, word->data);
}

void word_set_unpack(GHashTable *set, ByteCursor *cursor)
{
    for (guint64 left = byte_cursor_number(cursor); left && !cursor->is_spoilt; left--)
        word_set_add(set, byte_cursor_text(cursor));
}
