#include "results/xml_library.h"

#include "base/text.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>

enum { MOST_HELD_MIB = 128, MOST_LINES_IN_STEP = 4096 };
/* libxml2 gives an element's attributes as one array, with five pointers for each. */
enum { FIELD_NAME = 0, FIELD_VALUE_START = 3, FIELD_VALUE_END = 4, FIELDS_PER_ATTRIBUTE = 5 };

struct LibraryXml {
    xmlParserCtxt *context;
    const XmlHandler *handler;
    GArray *attributes;
    GString *values;
    GString *waiting;
    int depth;
    bool saw_root;
    /* To resume, libxml2 is fed a made-up start of the document, which ends with an empty element. */
    bool is_in_made_up_start;
    unsigned made_up_line;
    GError *error;
    unsigned error_line;
};

static const char *attribute_field(const xmlChar **fields, size_t index, size_t field)
{
    return (const char *)fields[index * FIELDS_PER_ATTRIBUTE + field];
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

static XmlElement copy_attributes(LibraryXml *parser, const xmlChar **fields, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *start = attribute_field(fields, i, FIELD_VALUE_START);
        const char *end = attribute_field(fields, i, FIELD_VALUE_END);
        size += (size_t)(end - start) + 1;
    }
    if (parser->values->len < size)
        g_string_set_size(parser->values, size);
    if (parser->attributes->len < count)
        g_array_set_size(parser->attributes, (guint)count);
    XmlAttribute *attributes = (XmlAttribute *)parser->attributes->data;
    char *out = parser->values->str;
    for (size_t i = 0; i < count; i++) {
        const char *start = attribute_field(fields, i, FIELD_VALUE_START);
        const char *end = attribute_field(fields, i, FIELD_VALUE_END);
        attributes[i] = (XmlAttribute){.name = attribute_field(fields, i, FIELD_NAME), .value = out};
        out = copy_value(out, start, end);
    }
    return (XmlElement){.attributes = attributes, .count = count};
}

/* For after `parser->error` has been set. */
static void stop(LibraryXml *parser)
{
    parser->error_line = (unsigned)xmlSAX2GetLineNumber(parser->context);
    xmlStopParser(parser->context);
}

static void on_start(void *data, const xmlChar *name, const xmlChar *prefix G_GNUC_UNUSED,
                     const xmlChar *uri G_GNUC_UNUSED, int namespace_count G_GNUC_UNUSED,
                     const xmlChar **namespaces G_GNUC_UNUSED, int attribute_count,
                     int defaulted_count G_GNUC_UNUSED, const xmlChar **attributes)
{
    LibraryXml *parser = data;
    if (parser->error)
        return;
    parser->saw_root = true;
    parser->depth++;
    if (parser->is_in_made_up_start)
        return;
    XmlElement element = copy_attributes(parser, attributes, (size_t)attribute_count);
    if (parser->depth > XML_MOST_DEPTH) {
        error_set(&parser->error, "elements nest deeper than the limit of %d", XML_MOST_DEPTH);
        stop(parser);
    } else if (!parser->handler->start(parser->handler->data, (const char *)name, &element, &parser->error)) {
        stop(parser);
    }
}

static void on_end(void *data, const xmlChar *name G_GNUC_UNUSED, const xmlChar *prefix G_GNUC_UNUSED,
                   const xmlChar *uri G_GNUC_UNUSED)
{
    LibraryXml *parser = data;
    parser->depth--;
    if (parser->is_in_made_up_start)
        parser->is_in_made_up_start = false;
    else if (!parser->error && !parser->handler->end(parser->handler->data, &parser->error))
        stop(parser);
}

static void on_text(void *data, const xmlChar *text, int length)
{
    LibraryXml *parser = data;
    if (!parser->is_in_made_up_start)
        parser->handler->text(parser->handler->data, (const char *)text, (size_t)length);
}

/* A DTD's entities are never declared to libxml2, so nothing can expand. */
static void on_entity_declared(void *data, const xmlChar *name, int type G_GNUC_UNUSED,
                               const xmlChar *public_id G_GNUC_UNUSED, const xmlChar *system_id G_GNUC_UNUSED,
                               xmlChar *content G_GNUC_UNUSED)
{
    LibraryXml *parser = data;
    if (parser->error)
        return;
    error_set(&parser->error, "it declares the entity '%s'; unskip reads no DTD", name);
    stop(parser);
}

static void on_error(void *data, xmlError *cause)
{
    LibraryXml *parser = data;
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

/* libxml2 holds a tag, comment or CDATA section until it ends, and scans it again for each chunk. So input
 * waits in `waiting` until there is as much again, which keeps the time linear. */
static void push(LibraryXml *parser, const char *block, size_t length)
{
    GString *waiting = parser->waiting;
    bool last = !length;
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

LibraryXml *library_xml_new(const XmlHandler *handler)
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
    LibraryXml *parser = g_new(LibraryXml, 1);
    *parser = (LibraryXml){
        .context = xmlCreatePushParserCtxt(&callbacks, parser, NULL, 0, NULL),
        .handler = handler,
        .attributes = g_array_new(FALSE, FALSE, sizeof(XmlAttribute)),
        .values = g_string_new(NULL),
        .waiting = g_string_new(NULL),
        .made_up_line = 1,
    };
    xmlCtxtUseOptions(parser->context, XML_PARSE_NONET | XML_PARSE_HUGE);
    /* Decoding errors bypass the context's handler. */
    xmlSetStructuredErrorFunc(parser, callbacks.serror);
    return parser;
}

void library_xml_free(LibraryXml *parser)
{
    xmlSetStructuredErrorFunc(NULL, NULL);
    g_clear_pointer(&parser->context->myDoc, xmlFreeDoc);
    xmlFreeParserCtxt(parser->context);
    g_array_unref(parser->attributes);
    g_string_free(parser->values, TRUE);
    g_string_free(parser->waiting, TRUE);
    g_clear_error(&parser->error);
    g_free(parser);
}

/* libxml2's messages name lines, so each made-up tag goes on its true one. */
static void push_made_up_tag(LibraryXml *parser, const char *tag, unsigned line)
{
    parser->is_in_made_up_start = true;
    while (parser->made_up_line < line) {
        unsigned count = MIN(line - parser->made_up_line, MOST_LINES_IN_STEP);
        g_autofree char *line_ends = g_strnfill(count, '\n');
        push(parser, line_ends, count);
        parser->made_up_line += count;
    }
    push(parser, tag, strlen(tag));
}

void library_xml_reopen(LibraryXml *parser, const char *name, unsigned line)
{
    g_autofree char *tag = g_strconcat("<", name, ">", NULL);
    push_made_up_tag(parser, tag, line);
}

void library_xml_resume_at(LibraryXml *parser, unsigned line)
{
    push_made_up_tag(parser, "<resume/>", line);
}

bool library_xml_feed(LibraryXml *parser, const char *block, size_t length, GError **error)
{
    push(parser, block, length);
    if (!length && !parser->error && (parser->depth || !parser->saw_root))
        error_set(&parser->error, "truncated XML: the file ends before its elements do");
    if (!parser->error)
        return true;
    g_propagate_error(error, g_error_copy(parser->error));
    return false;
}

unsigned library_xml_error_line(const LibraryXml *parser)
{
    return parser->error_line;
}
