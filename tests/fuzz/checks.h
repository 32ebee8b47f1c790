/* What several targets assert or need. */
#pragma once

#include "base/splice.h"
#include "model/match/facets.h"

/* A parser gives a result or says why not, and never both. Returns `ok`. */
bool check_outcome(bool ok, const GError *error);
/* `text` may be NULL. */
void check_utf8(const char *text);
void check_facets(const Facets *facets);
/* It lies inside the text, and splits no character. */
void check_span(const char *text, Span span);
/* Whether a line ends with LF, CRLF or CR, the text has one of this number. */
void check_line(const char *text, unsigned line);

/* The path of a file that holds the bytes until the next call. */
const char *fuzz_file(GBytes *bytes);
