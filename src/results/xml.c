#include "results/xml.h"

#include "base/text.h"
#include "results/scrub.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

enum { MOST_DEPTH = 256, MOST_HELD_MIB = 128 };
/* libxml2 gives an element's attributes as one array, with five pointers for each. */
enum { FIELD_NAME = 0, FIELD_VALUE_START = 3, FIELD_VALUE_END = 4, FIELDS_PER_ATTRIBUTE = 5 };

struct XmlElement {
    const xmlChar **attributes;
    size_t count;
    GString *values;
    GArray *offsets;
};

typedef struct {
    xmlParserCtxt *context;
    const XmlHandler *handler;
    void *data;
    XmlElement element;
    int depth;
    bool saw_root;
    GError *error;
    unsigned error_line;
} XmlParser;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)

static const char *attribute_field(const XmlElement *element, size_t index, size_t field)
{
    return (const char *)element->attributes[index * FIELDS_PER_ATTRIBUTE + field];
}

const char *xml_attribute_name(const XmlElement *element, size_t index)
{
    if (index >= element->count)
        return NULL;
    return attribute_field(element, index, FIELD_NAME);
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (size_t i = 0; i < element->count; i++)
        if (*xml_attribute_name(element, i) == *name && g_str_equal(xml_attribute_name(element, i), name))
            return element->values->str + g_array_index(element->offsets, size_t, i);
    return NULL;
}

/* Returns the end of the copy. With entity substitution off, libxml2 hands over each ampersand as "&#38;". */
static char *copy_value(char *out, const char *at, const char *end)
{
    static const char escaped[] = "&#38;";
    const size_t escaped_length = sizeof escaped - 1;
    while (at < end) {
        const char *ampersand = memchr(at, '&', (size_t)(end - at));
        if (!ampersand)
            break;
        out = mempcpy(out, at, (size_t)(ampersand + 1 - at));
        at = ampersand + 1;
        if ((size_t)(end - ampersand) >= escaped_length && memcmp(ampersand, escaped, escaped_length) == 0)
            at = ampersand + escaped_length;
    }
    out = mempcpy(out, at, (size_t)(end - at));
    *out = '\0';
    return out + 1;
}

static void copy_attributes(XmlElement *element, const xmlChar **attributes, size_t count)
{
    element->attributes = attributes;
    element->count = count;
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *start = attribute_field(element, i, FIELD_VALUE_START);
        const char *end = attribute_field(element, i, FIELD_VALUE_END);
        size += (size_t)(end - start) + 1;
    }
    if (element->values->len < size)
        g_string_set_size(element->values, size);
    if (element->offsets->len < count)
        g_array_set_size(element->offsets, (guint)count);
    char *out = element->values->str;
    for (size_t i = 0; i < count; i++) {
        const char *start = attribute_field(element, i, FIELD_VALUE_START);
        const char *end = attribute_field(element, i, FIELD_VALUE_END);
        g_array_index(element->offsets, size_t, i) = (size_t)(out - element->values->str);
        out = copy_value(out, start, end);
    }
}

/* For after `parser->error` has been set. */
static void stop(XmlParser *parser)
{
    parser->error_line = (unsigned)xmlSAX2GetLineNumber(parser->context);
    xmlStopParser(parser->context);
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int namespace_count G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int attribute_count,
                     int defaulted_count G_GNUC_UNUSED, const xmlChar **attributes)
{
    XmlParser *parser = data;
    if (parser->error)
        return;
    parser->saw_root = true;
    copy_attributes(&parser->element, attributes, (size_t)attribute_count);
    parser->depth++;
    if (parser->depth > MOST_DEPTH) {
        error_set(&parser->error, "elements nest deeper than the limit of %d", MOST_DEPTH);
        stop(parser);
    } else if (!parser->handler->start(parser->data, (const char *)name, &parser->element, &parser->error)) {
        stop(parser);
    }
}

static void on_end(void *data, const xmlChar *name G_GNUC_UNUSED, const xmlChar *prefix G_GNUC_UNUSED,
                   const xmlChar *uri G_GNUC_UNUSED)
{
    XmlParser *parser = data;
    parser->depth--;
    if (!parser->error && !parser->handler->end(parser->data, &parser->error))
        stop(parser);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    XmlParser *parser = data;
    parser->handler->text(parser->data, (const char *)text, (size_t)length);
}

/* A DTD's entities are never declared to libxml2, so nothing can expand. */
static void on_entity_declared(void *data, const xmlChar *name, int type G_GNUC_UNUSED,
                               const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id G_GNUC_UNUSED,
                               xmlChar *content G_GNUC_UNUSED)
{
    XmlParser *parser = data;
    if (parser->error)
        return;
    error_set(&parser->error, "it declares the entity '%s'; unskip reads no DTD", name);
    stop(parser);
}

static void on_error(void *data, xmlError *cause)
{
    XmlParser *parser = data;
    if (parser->error || cause->level == XML_ERR_WARNING || cause->domain == XML_FROM_NAMESPACE)
        return;
    g_autofree char *detail = text_summary(text_or(cause->message, ""), 200);
    bool after_root = parser->saw_root && !parser->depth;
    if (after_root)
        error_set(&parser->error,
                  "there is more after the end of the XML document; give each report as a file of its own");
    else if (cause->code == XML_ERR_DOCUMENT_END)
        error_set(&parser->error, "truncated XML: the file ends before its elements do");
    else
        error_set(&parser->error, "malformed or truncated XML: %s", detail);
    parser->error_line = (unsigned)MAX(cause->line, 0);
}

static bool is_wide(const char *head, size_t length)
{
    xmlCharEncoding encoding = xmlDetectCharEncoding((const unsigned char *)head, (int)MIN(length, 4));
    return encoding != XML_CHAR_ENCODING_NONE && encoding != XML_CHAR_ENCODING_UTF8;
}

/* The length of a byte order mark and blank lines at the start. XML allows nothing before its declaration,
 * but scripts print them. */
static size_t lead_in_length(const char *head)
{
    const char *start = text_skip_bom(head);
    return (size_t)(start - head) + strspn(start, " \t\r\n");
}

bool xml_is_meant(const char *head, size_t length)
{
    if (is_wide(head, length))
        return memchr(head, '<', MIN(length, 8));
    return head[lead_in_length(head)] == '<';
}

static bool declares_other_encoding(const char *start)
{
    g_autofree char *declaration = g_ascii_strdown(start, (gssize)strcspn(start, ">"));
    return g_str_has_prefix(declaration, "<?xml") && strstr(declaration, "encoding") &&
           !strstr(declaration, "utf-8") && !strstr(declaration, "utf8");
}

/* libxml2 holds a tag, comment or CDATA section until it ends, and scans it again for each chunk. So input
 * waits in `waiting` until there is as much again, which keeps the time linear. */
static void push(XmlParser *parser, GString *waiting, const char *block, size_t length, bool last)
{
    const size_t most_held = (size_t)MOST_HELD_MIB << 20;
    const xmlParserInput *input = parser->context->input;
    size_t held = input ? (size_t)(input->end - input->cur) : 0;
    if (held >= most_held) {
        error_set(&parser->error, "one tag, comment or CDATA section is over the limit of %d MiB",
                  MOST_HELD_MIB);
        stop(parser);
        return;
    }
    if (!waiting->len && length >= held) {
        xmlParseChunk(parser->context, block, (int)length, last);
        return;
    }
    g_string_append_len(waiting, block, (gssize)length);
    if (last || waiting->len >= MIN(held, most_held - held)) {
        xmlParseChunk(parser->context, waiting->str, (int)waiting->len, last);
        g_string_truncate(waiting, 0);
    }
}

bool xml_parse(Stream *stream, const XmlHandler *handler, void *data, GError **error)
{
    xmlSAXHandler callbacks = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .cdataBlock = on_text,
        .entityDecl = on_entity_declared,
        .serror = (xmlStructuredErrorFunc)on_error,
    };
    size_t length;
    const char *block = stream_head(stream, &length);
    bool wide = is_wide(block, length);
    size_t lead_in = wide ? 0 : lead_in_length(block);
    unsigned lines_skipped = text_line_at(block, lead_in) - 1;
    g_auto(Scrubber) scrubber =
        scrubber_new(declares_other_encoding(block + lead_in) ? SCRUB_XML_ENCODED : SCRUB_XML);
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GArray) offsets = g_array_new(FALSE, FALSE, sizeof(size_t));
    XmlParser parser = {.handler = handler, .data = data, .element = {.values = values, .offsets = offsets}};
    g_autoptr(xmlParserCtxt) context = xmlCreatePushParserCtxt(&callbacks, &parser, NULL, 0, NULL);
    parser.context = context;
    xmlCtxtUseOptions(context, XML_PARSE_NONET | XML_PARSE_HUGE);
    /* Decoding errors bypass the context's handler. */
    xmlSetStructuredErrorFunc(&parser, callbacks.serror);
    g_autoptr(GString) waiting = g_string_new(NULL);
    bool readable = true;
    bool last = false;
    while (!last && !parser.error) {
        readable = stream_next(stream, &block, &length, error);
        if (!readable)
            break;
        last = !length;
        if (!wide) {
            scrubber_feed(&scrubber, block + lead_in, length - lead_in);
            block = scrubber.out->str;
            length = scrubber.out->len;
        }
        push(&parser, waiting, block, length, last);
        lead_in = 0;
    }
    xmlSetStructuredErrorFunc(NULL, NULL);
    g_clear_pointer(&context->myDoc, xmlFreeDoc);
    if (readable && !parser.error && (parser.depth || !parser.saw_root))
        error_set(&parser.error, "truncated XML: the file ends before its elements do");
    if (!parser.error)
        return readable;
    g_propagate_error(error, parser.error);
    return fail_in(error, stream_name(stream), parser.error_line + lines_skipped);
}
