#include "results/text_reader.h"

#include "base/text.h"

TextReader text_reader_open(Stream *stream, ScrubSyntax syntax)
{
    return (TextReader){.stream = stream,
                        .scrubber = scrubber_new(syntax),
                        .line = 1,
                        .text = g_string_new(NULL),
                        .tokener = json_tokener_new_ex(JSON_MOST_DEPTH)};
}

void text_reader_clear(TextReader *feed)
{
    scrubber_clear(&feed->scrubber);
    g_string_free(feed->text, TRUE);
    json_tokener_free(feed->tokener);
}

bool text_reader_fill(TextReader *feed, GError **error)
{
    while (feed->at == feed->end && !feed->ended) {
        const char *block = "";
        size_t length = 0;
        if (feed->head_only && !feed->started)
            block = stream_head(feed->stream, &length);
        else if (!feed->head_only && !stream_next(feed->stream, &block, &length, error))
            return false;
        const char *start = feed->started ? block : text_skip_bom(block);
        feed->started = true;
        feed->ended = !length;
        scrubber_feed(&feed->scrubber, start, length - (size_t)(start - block));
        feed->at = feed->scrubber.out->str;
        feed->end = feed->at + feed->scrubber.out->len;
    }
    return true;
}

void text_reader_skip(TextReader *feed, size_t count)
{
    const char *stop = feed->at + count;
    for (const char *at = feed->at; (at = memchr(at, '\n', (size_t)(stop - at))); at++)
        feed->line++;
    feed->at = stop;
}

bool text_reader_fail_truncated(const TextReader *feed, GError **error)
{
    return fail_at(error, stream_name(feed->stream), feed->line,
                   "truncated JSON: the file ends in the middle of a value");
}

static bool check_size(const TextReader *feed, size_t size, GError **error)
{
    return size >> 20 < RECORD_MOST_MIB || fail_at(error, stream_name(feed->stream), feed->line,
                                                   "one record is over the limit of %d MiB", RECORD_MOST_MIB);
}

/* Each value costs far more memory than its text, so those of a long record are counted. */
typedef struct {
    size_t values;
    bool in_string, escaped;
} Tally;

static bool tally_values(Tally *tally, const char *text, size_t length, GError **error)
{
    for (const char *end = text + length; text < end; text++) {
        if (tally->escaped)
            tally->escaped = false;
        else if (*text == '"')
            tally->in_string = !tally->in_string;
        else if (tally->in_string)
            tally->escaped = *text == '\\';
        else
            tally->values += *text == ',' || *text == '[' || *text == '{';
    }
    return tally->values <= RECORD_MOST_VALUES ||
           fail(error, "one record is over the limit of %d values", RECORD_MOST_VALUES);
}

static bool fail_malformed(enum json_tokener_error cause, GError **error)
{
    if (cause == json_tokener_error_depth)
        return fail(error, "the JSON nests deeper than the limit of %d", JSON_MOST_DEPTH);
    return fail(error, "malformed JSON: %s", json_tokener_error_desc(cause));
}

bool text_reader_json_value(TextReader *feed, Json **value, GError **error)
{
    json_tokener_reset(feed->tokener);
    Tally tally = {0};
    for (size_t size = 0; text_reader_fill(feed, error) && check_size(feed, size, error);) {
        if (feed->at == feed->end)
            return text_reader_fail_truncated(feed, error);
        *value = json_tokener_parse_ex(feed->tokener, feed->at, (int)(feed->end - feed->at));
        size_t used = json_tokener_get_parse_end(feed->tokener);
        text_reader_skip(feed, used);
        size += used;
        enum json_tokener_error cause = json_tokener_get_error(feed->tokener);
        if (cause == json_tokener_success)
            return true;
        if (cause == json_tokener_continue ? !tally_values(&tally, feed->at - used, used, error)
                                           : !fail_malformed(cause, error))
            return fail_in(error, stream_name(feed->stream), feed->line);
    }
    return false;
}

static bool read_line(TextReader *feed, GError **error)
{
    g_string_truncate(feed->text, 0);
    for (feed->text_is_unended = true; feed->text_is_unended;) {
        if (!text_reader_fill(feed, error) || !check_size(feed, feed->text->len, error))
            return false;
        if (feed->at == feed->end)
            break;
        const char *line_end = memchr(feed->at, '\n', (size_t)(feed->end - feed->at));
        g_string_append_len(feed->text, feed->at, (line_end ? line_end : feed->end) - feed->at);
        feed->at = line_end ? line_end + 1 : feed->end;
        feed->text_is_unended = !line_end;
    }
    g_string_truncate(feed->text, strlen(g_strchomp(feed->text->str)));
    return true;
}

bool text_reader_lines(Stream *stream, ScrubSyntax syntax, LineVisitor visit, void *data, GError **error)
{
    g_auto(TextReader) feed = text_reader_open(stream, syntax);
    for (; !feed.text_is_unended; feed.line++) {
        if (!read_line(&feed, error))
            return false;
        /* Files that were joined with `cat` keep their byte order marks. */
        g_string_erase(feed.text, 0, text_skip_bom(feed.text->str) - feed.text->str);
        if (feed.text->len && !visit(data, &feed, feed.text->str, error))
            return fail_in(error, stream_name(stream), feed.line);
    }
    return true;
}

Json *text_reader_line_object(TextReader *feed, GError **error)
{
    if (feed->text->len > RECORD_MOST_VALUES &&
        !tally_values(&(Tally){0}, feed->text->str, feed->text->len, error))
        return NULL;
    json_tokener_reset(feed->tokener);
    g_autoptr(Json) value = json_tokener_parse_ex(feed->tokener, feed->text->str, (int)feed->text->len + 1);
    enum json_tokener_error cause = json_tokener_get_error(feed->tokener);
    if (cause != json_tokener_success)
        fail_malformed(cause, error);
    else if (!json_is_object(value) || json_tokener_get_parse_end(feed->tokener) < feed->text->len)
        error_set(error, "each line must be one JSON object");
    else
        return g_steal_pointer(&value);
    return NULL;
}
