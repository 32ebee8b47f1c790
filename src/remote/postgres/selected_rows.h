/* Reads one parcel's row of the answer to sql/select_results.sql. It is data from another machine, so all of
 * it is checked. */
#pragma once

#include "remote/parcel/glossary.h"
#include "remote/postgres/connection.h"

typedef struct {
    Glossary *glossary;
    GHashTable *test_numbers; /* the glossary's, by the server's */
    const TestSet *tests;     /* by the server's numbers: exactly those that must have results */
    guint most_results;       /* those of the whole parcel */
} RowExpectation;

/* Appends to `rows`, with the glossary's numbers. An error says what is wrong with the parcel. */
bool selected_rows_read(const Answer *answer, const RowExpectation *expected, GArray *rows, GError **error);
