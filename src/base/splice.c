#include "base/splice.h"

#include "base/text.h"

typedef struct {
    Span span;
    char *with;
} Splice;

static void splice_clear(void *data)
{
    Splice *splice = data;
    g_free(splice->with);
}

Splices splices_new(const char *text)
{
    Splices splices = {.text = text, .changes = g_array_new(FALSE, FALSE, sizeof(Splice))};
    g_array_set_clear_func(splices.changes, splice_clear);
    return splices;
}

void splices_clear(Splices *splices)
{
    g_clear_pointer(&splices->changes, g_array_unref);
}

void splices_replace(Splices *splices, Span span, const char *with)
{
    GString *added = g_string_new(with);
    const char *line_end = splices->text + strcspn(splices->text, "\r\n");
    if (*line_end == '\r') {
        /* What was copied from the text has its line ends already. */
        g_string_replace(added, "\r\n", "\n", 0);
        g_string_replace(added, "\n", line_end[1] == '\n' ? "\r\n" : "\r", 0);
    }
    Splice splice = {.span = span, .with = g_string_free(added, FALSE)};
    g_array_append_val(splices->changes, splice);
}

void splices_insert_lines(Splices *splices, size_t at, const char *lines)
{
    Span line = span_whole_line(splices->text, at);
    bool is_unended = line.end == span_line(splices->text, at).end && line.end > line.start;
    g_autofree char *ended = g_strconcat(is_unended ? "\n" : "", lines, NULL);
    /* A file without a last line end stays so, and further lines can follow these. */
    if (is_unended)
        ended[strlen(ended) - 1] = '\0';
    splices_insert(splices, line.end, ended);
}

bool splices_touch(const Splices *splices, Span span)
{
    for (guint i = 0; i < splices->changes->len; i++) {
        Span changed = g_array_index(splices->changes, Splice, i).span;
        if (changed.start < span.end && changed.end > span.start)
            return true;
    }
    return false;
}

static int compare_starts(const void *a, const void *b)
{
    size_t first = ((const Splice *)a)->span.start;
    size_t second = ((const Splice *)b)->span.start;
    return (first > second) - (first < second);
}

char *splices_apply(const Splices *splices)
{
    GString *out = g_string_new(NULL);
    size_t done = 0;
    /* The sort is stable, so insertions at one place keep their order. */
    g_array_sort(splices->changes, compare_starts);
    for (guint i = 0; i < splices->changes->len; i++) {
        const Splice *change = &g_array_index(splices->changes, Splice, i);
        if (change->span.start > done)
            g_string_append_len(out, splices->text + done, (gssize)(change->span.start - done));
        g_string_append(out, change->with);
        done = MAX(done, change->span.end);
    }
    return g_string_free(g_string_append(out, splices->text + done), FALSE);
}

static size_t find_line_start(const char *text, size_t at)
{
    /* A text may have only one kind of line break, so the search for each has to stop short. */
    const size_t step = 256;
    size_t first = (size_t)(text_skip_bom(text) - text);
    while (at > first) {
        size_t length = MIN(at - first, step);
        const char *feed = memrchr(text + at - length, '\n', length);
        const char *from = feed ? feed : text + at - length;
        const char *carriage_return = memrchr(from, '\r', (size_t)(text + at - from));
        if (carriage_return)
            return (size_t)(carriage_return - text) + 1;
        if (feed)
            return (size_t)(feed - text) + 1;
        at -= length;
    }
    return at;
}

Span span_line(const char *text, size_t at)
{
    return (Span){find_line_start(text, at), at + strcspn(text + at, "\r\n")};
}

Span span_whole_line(const char *text, size_t at)
{
    Span line = span_line(text, at);
    if (text[line.end] == '\r')
        line.end++;
    if (text[line.end] == '\n')
        line.end++;
    return line;
}

char *span_indent(const char *text, size_t at)
{
    const char *line = text + span_line(text, at).start;
    return g_strndup(line, strspn(line, " \t"));
}

bool span_starts_line(const char *text, size_t at)
{
    size_t start = span_line(text, at).start;
    return start + strspn(text + start, " \t") >= at;
}
