/* The named parts of a listed string: its test, its status, its reason and so on. */
#pragma once

#include "import/described/list_scan.h"

typedef struct {
    Facets *values; /* NULL if the string is a test and no more */
    /* In the string's text. Each is empty if no group of the pattern gave it. */
    Span test_span, status_span;
} StringFields;

typedef enum { FIELDS_READ, FIELDS_NOT_UNDERSTOOD, FIELDS_FAILED } FieldsOutcome;

/* Takes them from the part's pattern, and then from its sources. Unless it has read them, the error says why.
 */
FieldsOutcome string_fields_read(const ListScan *scan, const ListedString *string, StringFields *fields,
                                 GError **error);
void string_fields_clear(StringFields *fields);
/* The text that says which tests the string covers. NULL if only other fields say that. */
const char *string_fields_test(const StringFields *fields, const ListedString *string);
/* False, with an error, if a word for the status is unknown. */
bool string_fields_status(const ListScan *scan, const StringFields *fields, const ListPart *part,
                          ListStatus *status, GError **error);
/* Whether the description, or else common usage, gives this word a status. */
bool status_of_word(const Description *description, const char *word, ListStatus *status);
/* Such as `false` or `no`. */
bool word_is_false(const char *word);

/* The error for a description's regex that backtracks without end on this line of the list. */
bool fail_endless_pattern(const ListScan *scan, const ListPart *part, unsigned line, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StringFields, string_fields_clear)
