#include "results/text_reader.h"

#include "base/quick_string.h"
#include "base/text.h"

TextReader text_reader_open(Stream *stream, ScrubSyntax syntax)
{
    return (TextReader){.stream = stream,
                        .scrubber = scrubber_new(syntax),
                        .line = 1,
                        .text = g_string_new(NULL),
                        .tokener = json_tokener_new_ex(JSON_MOST_DEPTH),
                        .flat = flat_json_new()};
}

void text_reader_clear(TextReader *input)
{
    scrubber_clear(&input->scrubber);
    g_string_free(input->text, TRUE);
    json_tokener_free(input->tokener);
    flat_json_free(input->flat);
}

bool text_reader_fill(TextReader *input, GError **error)
{
    while (input->at == input->end && !input->ended) {
        const char *block = "";
        size_t length = 0;
        if (input->head_only && !input->started)
            block = stream_head(input->stream, &length);
        else if (!input->head_only && !stream_next(input->stream, &block, &length, error))
            return false;
        const char *start = input->started ? block : text_skip_bom(block);
        input->started = true;
        input->ended = !length;
        scrubber_feed(&input->scrubber, start, length - (size_t)(start - block));
        input->at = input->scrubber.out->str;
        input->end = input->at + input->scrubber.out->len;
    }
    return true;
}

void text_reader_skip(TextReader *input, size_t count)
{
    const char *stop = input->at + count;
    for (const char *at = input->at; (at = memchr(at, '\n', (size_t)(stop - at))); at++)
        input->line++;
    input->at = stop;
}

bool text_reader_fail_truncated(const TextReader *input, GError **error)
{
    return fail_at(error, stream_name(input->stream), input->line,
                   "truncated JSON: the file ends in the middle of a value");
}

static bool check_size(const TextReader *input, size_t size, GError **error)
{
    if (size < (size_t)RECORD_MOST_MIB << 20)
        return true;
    return fail_at(error, stream_name(input->stream), input->line, "one record is over the limit of %d MiB",
                   RECORD_MOST_MIB);
}

/* Each value costs far more memory than its text, so those of a long record are counted. */
typedef struct {
    size_t values;
    bool in_string, escaped;
} ValueCounter;

static bool count_values(ValueCounter *counter, const char *text, size_t length, GError **error)
{
    for (const char *end = text + length; text < end; text++) {
        if (counter->escaped)
            counter->escaped = false;
        else if (*text == '"')
            counter->in_string = !counter->in_string;
        else if (counter->in_string)
            counter->escaped = *text == '\\';
        else if (*text == ',' || *text == '[' || *text == '{')
            counter->values++;
    }
    if (counter->values > RECORD_MOST_VALUES)
        return fail(error, "one record is over the limit of %d values", RECORD_MOST_VALUES);
    return true;
}

static bool fail_malformed(enum json_tokener_error cause, GError **error)
{
    if (cause == json_tokener_error_depth)
        return fail(error, "the JSON nests deeper than the limit of %d", JSON_MOST_DEPTH);
    return fail(error, "malformed JSON: %s", json_tokener_error_desc(cause));
}

bool text_reader_json_value(TextReader *input, Json **value, GError **error)
{
    json_tokener_reset(input->tokener);
    ValueCounter counter = {0};
    size_t size = 0;
    while (text_reader_fill(input, error) && check_size(input, size, error)) {
        if (input->at == input->end)
            return text_reader_fail_truncated(input, error);
        *value = json_tokener_parse_ex(input->tokener, input->at, (int)(input->end - input->at));
        size_t used = json_tokener_get_parse_end(input->tokener);
        text_reader_skip(input, used);
        size += used;
        enum json_tokener_error cause = json_tokener_get_error(input->tokener);
        if (cause == json_tokener_success)
            return true;
        if (cause != json_tokener_continue) {
            fail_malformed(cause, error);
            return fail_in(error, stream_name(input->stream), input->line);
        }
        if (!count_values(&counter, input->at - used, used, error))
            return fail_in(error, stream_name(input->stream), input->line);
    }
    return false;
}

static bool read_line(TextReader *input, GError **error)
{
    string_resize(input->text, 0);
    input->text_is_unended = true;
    while (input->text_is_unended) {
        if (!text_reader_fill(input, error) || !check_size(input, input->text->len, error))
            return false;
        if (input->at == input->end)
            break;
        const char *line_end = memchr(input->at, '\n', (size_t)(input->end - input->at));
        if (line_end) {
            string_append(input->text, input->at, (size_t)(line_end - input->at));
            input->at = line_end + 1;
            input->text_is_unended = false;
        } else {
            g_string_append_len(input->text, input->at, input->end - input->at);
            input->at = input->end;
        }
    }
    size_t length = input->text->len;
    while (length && g_ascii_isspace(input->text->str[length - 1]))
        length--;
    string_resize(input->text, length);
    return true;
}

bool text_reader_lines(Stream *stream, ScrubSyntax syntax, LineVisitor visit, void *data, GError **error)
{
    g_auto(TextReader) input = text_reader_open(stream, syntax);
    for (; !input.text_is_unended; input.line++) {
        if (!read_line(&input, error))
            return false;
        /* Files that were joined with `cat` keep their byte order marks. */
        if (*input.text->str == *UTF8_BOM)
            g_string_erase(input.text, 0, text_skip_bom(input.text->str) - input.text->str);
        if (input.text->len && !visit(data, &input, input.text->str, error))
            return fail_in(error, stream_name(stream), input.line);
    }
    return true;
}

Json *text_reader_line_object(TextReader *input, GError **error)
{
    if (input->text->len > RECORD_MOST_VALUES &&
        !count_values(&(ValueCounter){0}, input->text->str, input->text->len, error))
        return NULL;
    json_tokener_reset(input->tokener);
    g_autoptr(Json) value =
        json_tokener_parse_ex(input->tokener, input->text->str, (int)input->text->len + 1);
    enum json_tokener_error cause = json_tokener_get_error(input->tokener);
    if (cause != json_tokener_success)
        fail_malformed(cause, error);
    else if (!json_is_object(value) || json_tokener_get_parse_end(input->tokener) < input->text->len)
        error_set(error, "each line must be one JSON object");
    else
        return g_steal_pointer(&value);
    return NULL;
}

const FlatValue *text_reader_line_flat(TextReader *input, GError **error)
{
    /* A longer line may have too many values. */
    if (input->text->len <= RECORD_MOST_VALUES) {
        const FlatValue *object = flat_json_parse(input->flat, input->text);
        if (object)
            return object;
    }
    Json *tree = text_reader_line_object(input, error);
    return tree ? flat_json_from_tree(input->flat, tree) : NULL;
}
