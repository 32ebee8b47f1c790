/* What the reader of one format is given, and the helpers that all readers share. */
#pragma once

#include "results/result.h"
#include "results/stream.h"

/* The name of a result that stands for a suite, file or package which failed outside its tests. */
#define SUITE_RESULT_NAME "(suite)"
/* The name of a test whose title is empty. */
#define UNTITLED_NAME "(no title)"

typedef struct {
    Stream *stream;
    const ResultSink *sink;
    FileSummary summary;
    GString *id;
    bool is_foreign; /* set with an error: the file turned out to be something other than results */
    guint64 passes;
    bool saw_failure;
    bool last_failed; /* the newest result is one that a runner would stop at */
} ResultReader;

/* Completes the result (its identity, what its samples imply, a missing message), caps its texts and passes
 * it on. An error has no location. */
bool reader_emit(ResultReader *reader, const Result *result, GError **error);
/* The first reason given is the one kept. */
void reader_break(ResultReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* For a log whose last line was being written when its runner died. Returns true. */
bool reader_break_at_cut(ResultReader *reader);
/* Breaks the run, and doubts its passes, if it is said to have failed and no result so far bears that out. */
void reader_check_claim(ResultReader *reader, bool claims_failures);
/* For a file in no known format. Returns false. */
bool reader_refuse_unknown(ResultReader *reader, GError **error);
void reader_mark_partial(ResultReader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Tells why some passes are ambiguous or cached, and what to use. The first `reason` is kept, and not copied.
 */
void reader_explain_doubt(ResultReader *reader, const char *reason);
/* For the end of a run that can be told to stop at a failure, if its report does not say whether it was. */
void reader_doubt_last_failure(ResultReader *reader);
/* The earliest plausible time is kept. */
void reader_note_time(ResultReader *reader, gint64 time);
void reader_note_timestamp(ResultReader *reader, const char *text);
/* Records that these properties describe a whole suite or run. */
void reader_share(ResultReader *reader, const Facets *facets);

typedef struct {
    const char *word;
    Outcome outcome;
    unsigned marks;
} OutcomeWord;

/* A result with only the word's outcome and marks. The last row has a NULL word, and takes all others. */
Result result_of_word(const OutcomeWord *words, const char *word);
/* Cuts and cleans the texts to what is kept of them. `owned` takes the new ones. */
void result_tidy(Result *result, GPtrArray *owned);
/* Whether this failure is a runner's way of saying that an expected failure passed. */
bool failure_is_unexpected_pass(const char *message);
/* Seconds from "0.25", "0,25", "1,234.5" or "42us"; negative if it is none of these. */
double duration_parse(const char *text);
/* Appends, keeping only the start and the end once there is far more than is ever stored. */
void text_append_bounded(GString *text, const char *more, size_t length);
/* The same, on a line of its own. `more` may be NULL. */
void text_append_paragraph(GString *text, const char *more);
