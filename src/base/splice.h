/* Changes to a text, by the bytes that they replace. Every other byte stays as it is. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    size_t start, end;
} Span;

typedef struct {
    const char *text; /* as it was; lent */
    GArray *changes;
} Splices;

Splices splices_new(const char *text);
void splices_clear(Splices *splices);

/* Line feeds in `with` become the text's own line ends. Spans that overlap are all taken out. */
void splices_replace(Splices *splices, Span span, const char *with);
/* Inserts whole lines after the one that holds byte `at`. */
void splices_insert_lines(Splices *splices, size_t at, const char *lines);
/* Whether a change takes out a byte of `span`, or puts text between two of them. */
bool splices_touch(const Splices *splices, Span span);
char *splices_apply(const Splices *splices);

static inline void splices_delete(Splices *splices, Span span)
{
    splices_replace(splices, span, "");
}

static inline void splices_insert(Splices *splices, size_t at, const char *with)
{
    splices_replace(splices, (Span){at, at}, with);
}

/* The line that holds byte `at`, without its line end or a byte order mark. */
Span span_line(const char *text, size_t at);
/* The same, with its line end. */
Span span_whole_line(const char *text, size_t at);
/* The spaces and tabs that this line starts with. */
char *span_indent(const char *text, size_t at);
/* Whether only spaces and tabs come before `at` on its line. */
bool span_starts_line(const char *text, size_t at);

static inline char *span_text(const char *text, Span span)
{
    return g_strndup(text + span.start, span.end - span.start);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Splices, splices_clear)
