/* A fast parser for plain XML: UTF-8 with elements, attributes, text, CDATA and character references. It
 * refuses nothing, but stops before whatever else it meets, and before the end of the root element. */
#pragma once

#include "results/xml_events.h"

typedef struct PlainXml PlainXml;

PlainXml *plain_xml_new(const XmlHandler *handler);
void plain_xml_free(PlainXml *plain);
/* Reads as far as it can, and keeps the rest for the next block. The text must be scrubbed. Fails only if the
 * handler does. */
bool plain_xml_feed(PlainXml *plain, const char *block, size_t length, GError **error);

/* What it was fed, from where it stopped. */
const GString *plain_xml_unread(const PlainXml *plain);
/* The line on which it stopped. */
unsigned plain_xml_line(const PlainXml *plain);
/* How many elements are open there. If none is, it has read nothing. */
unsigned plain_xml_depth(const PlainXml *plain);
/* The name of an open element, and the line on which it starts. The root has level 0. */
const char *plain_xml_open_element(const PlainXml *plain, unsigned level, unsigned *line);
