#include "results/xml.h"

#include "base/text.h"
#include "results/scrub.h"
#include "results/xml_library.h"
#include "results/xml_plain.h"

#include <libxml/encoding.h>

/* Until this much is unread, the plain parser may only be waiting for the end of a tag or a CDATA section. */
enum { MOST_UNREAD_BYTES = 1024 * 1024 };

struct XmlParser {
    const XmlHandler *handler;
    PlainXml *plain;     /* stays to the end, since the handler holds its names */
    LibraryXml *library; /* NULL until it takes over */
};

XmlParser *xml_parser_new(const XmlHandler *handler, XmlParsers parsers)
{
    XmlParser *parser = g_new0(XmlParser, 1);
    parser->handler = handler;
    parser->plain = plain_xml_new(handler);
    if (parsers == XML_LIBRARY_ONLY)
        parser->library = library_xml_new(handler);
    return parser;
}

void xml_parser_free(XmlParser *parser)
{
    plain_xml_free(parser->plain);
    g_clear_pointer(&parser->library, library_xml_free);
    g_free(parser);
}

static bool hand_over(XmlParser *parser, GError **error)
{
    parser->library = library_xml_new(parser->handler);
    unsigned depth = plain_xml_depth(parser->plain);
    for (unsigned level = 0; level < depth; level++) {
        unsigned line;
        const char *name = plain_xml_open_element(parser->plain, level, &line);
        library_xml_reopen(parser->library, name, line);
    }
    if (depth > 0)
        library_xml_resume_at(parser->library, plain_xml_line(parser->plain));
    const GString *unread = plain_xml_unread(parser->plain);
    return !unread->len || library_xml_feed(parser->library, unread->str, unread->len, error);
}

bool xml_parser_feed(XmlParser *parser, const char *block, size_t length, GError **error)
{
    if (!parser->library) {
        bool is_stuck = plain_xml_unread(parser->plain)->len > MOST_UNREAD_BYTES;
        if (length && !is_stuck)
            return plain_xml_feed(parser->plain, block, length, error);
        if (!hand_over(parser, error))
            return false;
    }
    return library_xml_feed(parser->library, block, length, error);
}

unsigned xml_parser_error_line(const XmlParser *parser)
{
    if (parser->library)
        return library_xml_error_line(parser->library);
    return plain_xml_line(parser->plain);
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

bool xml_parse(Stream *stream, const XmlHandler *handler, GError **error)
{
    size_t length;
    const char *block = stream_head(stream, &length);
    bool wide = is_wide(block, length);
    size_t lead_in = wide ? 0 : lead_in_length(block);
    unsigned lines_skipped = text_line_at(block, lead_in) - 1;
    bool is_encoded = declares_other_encoding(block + lead_in);
    g_auto(Scrubber) scrubber = scrubber_new(is_encoded ? SCRUB_XML_ENCODED : SCRUB_XML);
    g_autoptr(XmlParser) parser =
        xml_parser_new(handler, wide || is_encoded ? XML_LIBRARY_ONLY : XML_PLAIN_FIRST);
    bool ok = true;
    bool is_last = false;
    while (ok && !is_last) {
        if (!stream_next(stream, &block, &length, error))
            return false;
        is_last = !length;
        if (!wide) {
            scrubber_feed(&scrubber, block + lead_in, length - lead_in);
            block = scrubber.out->str;
            length = scrubber.out->len;
        }
        if (length)
            ok = xml_parser_feed(parser, block, length, error);
        lead_in = 0;
    }
    if (ok && xml_parser_feed(parser, "", 0, error))
        return true;
    return fail_in(error, stream_name(stream), xml_parser_error_line(parser) + lines_skipped);
}
