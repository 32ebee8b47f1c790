/* Streams an XML file as events. No DTD, entity or network is used.
 *
 * Two parsers share the work. xml_plain reads for as long as the XML is of the plain kind that runners write,
 * several times as fast as libxml2. xml_library gives libxml2 the rest, so it alone says what is malformed.
 */
#pragma once

#include "results/stream.h"
#include "results/xml_events.h"

bool xml_is_meant(const char *head, size_t length);
bool xml_parse(Stream *stream, const XmlHandler *handler, GError **error);

/* The two parsers without a file. */
typedef struct XmlParser XmlParser;

typedef enum { XML_PLAIN_FIRST, XML_LIBRARY_ONLY } XmlParsers;

XmlParser *xml_parser_new(const XmlHandler *handler, XmlParsers parsers);
void xml_parser_free(XmlParser *parser);
/* Takes scrubbed text, of length 0 at the end. An error has no location. */
bool xml_parser_feed(XmlParser *parser, const char *block, size_t length, GError **error);
unsigned xml_parser_error_line(const XmlParser *parser);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(XmlParser, xml_parser_free)
