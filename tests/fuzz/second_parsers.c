/* unskip's own fast parsers, held against the libraries that they stand in for. */
#include "results/flat_value.h"
#include "results/scrub.h"
#include "results/text_reader.h"
#include "results/xml.h"
#include "tests/fuzz/targets.h"

static GString *scrub_whole(ScrubSyntax syntax, GBytes *bytes)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    g_auto(Scrubber) scrubber = scrubber_new(syntax);
    scrubber_feed(&scrubber, size ? data : "", size);
    GString *text = g_string_new(scrubber.out->str);
    scrubber_feed(&scrubber, "", 0);
    return g_string_append(text, scrubber.out->str);
}

/* The marks in it are characters that XML cannot hold. */
typedef struct {
    GString *events;
    GPtrArray *open_names;
} Transcript;

/* It refuses elements of two names, so that the lines of a handler's errors are compared too. */
static bool note_start(void *data, const char *name, const XmlElement *element, GError **error)
{
    Transcript *transcript = data;
    g_string_append_printf(transcript->events, "\1%s", name);
    for (size_t i = 0; i < element->count; i++)
        g_string_append_printf(transcript->events, "\2%s\3%s", element->attributes[i].name,
                               element->attributes[i].value);
    g_string_append_c(transcript->events, '\4');
    g_ptr_array_add(transcript->open_names, (char *)name);
    return !g_str_equal(name, "bad-start") || fail(error, "refused at the start");
}

static void note_text(void *data, const char *text, size_t length)
{
    g_string_append_len(((Transcript *)data)->events, text, (gssize)length);
}

static bool note_end(void *data, GError **error)
{
    Transcript *transcript = data;
    const char *name = g_ptr_array_steal_index(transcript->open_names, transcript->open_names->len - 1);
    g_string_append_printf(transcript->events, "\5%s\4", name);
    return !g_str_equal(name, "bad-end") || fail(error, "refused at the end");
}

static char *transcribe(const GString *text, XmlParsers parsers, size_t block)
{
    g_autoptr(GPtrArray) open_names = g_ptr_array_new();
    Transcript transcript = {.events = g_string_new(NULL), .open_names = open_names};
    XmlHandler handler = {.start = note_start, .text = note_text, .end = note_end, .data = &transcript};
    g_autoptr(XmlParser) parser = xml_parser_new(&handler, parsers);
    g_autoptr(GError) error = NULL;
    size_t length = 1;
    for (size_t at = 0; length && !error; at += length) {
        length = MIN(block, text->len - at);
        xml_parser_feed(parser, text->str + at, length, &error);
    }
    /* Nothing is stored from a file with a fault, so the events before it do not matter. */
    if (error)
        g_string_printf(transcript.events, "\6%s", error->message);
    /* For an early end, libxml2 names one of the last two lines, by how the last one ends. */
    if (error && !g_str_has_prefix(error->message, "truncated XML"))
        g_string_append_printf(transcript.events, " on line %u", xml_parser_error_line(parser));
    return g_string_free(transcript.events, FALSE);
}

void fuzz_plain_xml(GBytes *bytes)
{
    g_autoptr(GString) text = scrub_whole(SCRUB_XML, bytes);
    g_autofree char *wanted = transcribe(text, XML_LIBRARY_ONLY, text->len);
    const size_t blocks[] = {text->len, 1, 61};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++) {
        g_autofree char *got = transcribe(text, XML_PLAIN_FIRST, blocks[i]);
        if (!g_str_equal(got, wanted))
            g_printerr("In blocks of %zu bytes:\n%s\n", blocks[i], text->str);
        g_assert_cmpstr(got, ==, wanted);
    }
}

static void check_getters(const FlatValue *value, Json *wanted)
{
    g_assert_nonnull(value);
    g_assert_cmpint(value->type, ==, json_object_get_type(wanted));
    g_assert_cmpstr(flat_text(value), ==, json_text(wanted));
    g_autoptr(Json) holder = json_object_new_object();
    json_object_object_add(holder, "value", json_object_get(wanted));
    g_assert_cmpfloat(flat_number(value, -1), ==, json_member_number(holder, "value", -1));
    g_assert_cmpint(flat_is_true(value), ==, json_member_true(holder, "value"));
    for (size_t i = 0; i < json_length(wanted); i++)
        check_getters(flat_at(value, i), json_at(wanted, i));
    g_assert_null(flat_at(value, json_length(wanted)));
    if (!json_is_object(wanted))
        return;
    json_object_object_foreach (wanted, key, member)
        check_getters(flat_member(value, key), member);
}

static void check_flat(const FlatValue *value, Json *wanted)
{
    check_getters(value, wanted);
    g_autoptr(Json) tree = flat_to_tree(value);
    g_autofree char *wanted_line = g_strdup(json_line(wanted));
    g_assert_cmpstr(json_line(tree), ==, wanted_line);
}

void fuzz_flat_json(GBytes *bytes)
{
    g_autoptr(GString) text = scrub_whole(SCRUB_JSON, bytes);
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_auto(TextReader) input = text_reader_open(NULL, SCRUB_JSON);
    for (char **line = lines; *line; line++) {
        g_string_assign(input.text, *line);
        g_autoptr(Json) wanted = text_reader_line_object(&input, NULL);
        const FlatValue *value = text_reader_line_flat(&input, NULL);
        g_assert_cmpint(value != NULL, ==, wanted != NULL);
        if (value)
            check_flat(value, wanted);
    }
}
