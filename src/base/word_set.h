/* Hash tables that are sets of strings, and own them. */
#pragma once

#include "base/byte_cursor.h"

GHashTable *word_set_new(void);
/* Copies the word. */
void word_set_add(GHashTable *set, const char *word);
void word_set_add_all(GHashTable *set, GHashTable *others);
bool word_set_has_all(GHashTable *set, GHashTable *others);

/* The number of words, and then the words. */
void word_set_pack(GHashTable *set, GString *bytes);
void word_set_unpack(GHashTable *set, ByteCursor *cursor);
