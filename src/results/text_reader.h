/* A file as valid UTF-8 text, a block or a line at a time, for the JSON readers and for logs. */
#pragma once

#include "results/flat_value.h"
#include "results/scrub.h"
#include "results/stream.h"

/* The longest line, or test of a JSON report, and how deep JSON may nest. */
enum { RECORD_MOST_MIB = 128, RECORD_MOST_VALUES = 1000000, JSON_MOST_DEPTH = 128 };

typedef struct {
    Stream *stream;
    bool head_only; /* it consumes nothing, and ends where the stream's head does */
    Scrubber scrubber;
    const char *at, *end; /* what is left of the current block */
    bool started, ended;
    unsigned line;
    GString *text; /* the line last read */
    bool text_is_unended;
    struct json_tokener *tokener;
    FlatJson *flat;
} TextReader;

TextReader text_reader_open(Stream *stream, ScrubSyntax syntax);
void text_reader_clear(TextReader *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TextReader, text_reader_clear)

/* Leaves `at == end` only at the end of the file. */
bool text_reader_fill(TextReader *input, GError **error);
/* Steps over bytes of the current block. */
void text_reader_skip(TextReader *input, size_t count);
/* Parses the JSON value that comes next. An error has its location. */
bool text_reader_json_value(TextReader *input, Json **value, GError **error);
bool text_reader_fail_truncated(const TextReader *input, GError **error);

/* Visits each line that is not blank, without its line end. A visitor's error gets the file and the line. */
typedef bool (*LineVisitor)(void *data, TextReader *input, const char *line, GError **error);
bool text_reader_lines(Stream *stream, ScrubSyntax syntax, LineVisitor visit, void *data, GError **error);
/* For a LineVisitor: the line as a JSON object, or NULL and an error without a location. */
Json *text_reader_line_object(TextReader *input, GError **error);
/* The same in the flat form, which is lent until the next line. */
const FlatValue *text_reader_line_flat(TextReader *input, GError **error);
