/* A test and a status in the words of a described list. */
#pragma once

#include "import/described/list_scan.h"
#include "import/generic/line_spelling.h"

/* What the list's own strings show about its words. */
typedef struct {
    const ListScan *scan;
    const ListAddition *addition; /* for the paths at which node ids may start */
    GPtrArray *tests;             /* the texts that name tests */
    GPtrArray *status_words;
    LineSpellings spellings;
} Wording;

Wording wording_of(const ListScan *scan, const ListAddition *addition);
void wording_clear(Wording *wording);

/* The test as the harness would compare it. NULL if that is not known. */
char *wording_of_test(const Wording *wording, const ListPart *part, Against against, const Test *test);
/* A string that covers this text, and as little else as the part's kind of match allows. */
char *wording_as_pattern(const ListPart *part, const char *text);
/* The words that may give the status, the likeliest first. The array lends them. */
GPtrArray *wording_of_status(const Wording *wording, ListStatus status);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Wording, wording_clear)
