/* What one listed string means. */
#pragma once

#include "import/described/fields.h"
#include "model/match/entry.h"

typedef struct {
    StringFields fields;
    ListStatus status;
    Entry *entry; /* also for a string that masks nothing, as it names tests all the same */
} StringMeaning;

/* Unless it is FIELDS_READ, the error says why. The entry has no notes from comments. */
FieldsOutcome string_meaning_read(const ListScan *scan, const ListedString *string, StringMeaning *meaning,
                                  GError **error);
void string_meaning_clear(StringMeaning *meaning);
/* What the string would mean with another text. Without an entry if it would not be understood. */
StringMeaning string_meaning_with(const ListScan *scan, const ListedString *string, const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StringMeaning, string_meaning_clear)
