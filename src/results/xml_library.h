/* XML events from libxml2, for a whole document or for the rest of one. */
#pragma once

#include "results/xml_events.h"

typedef struct LibraryXml LibraryXml;

LibraryXml *library_xml_new(const XmlHandler *handler);
void library_xml_free(LibraryXml *parser);

/* To start in the middle of a document, name each element that is open there, from the root on, and then the
 * line to start on. The handler is told only of these elements' ends. */
void library_xml_reopen(LibraryXml *parser, const char *name, unsigned line);
void library_xml_resume_at(LibraryXml *parser, unsigned line);

/* A block of length 0 is the end. An error has no location. */
bool library_xml_feed(LibraryXml *parser, const char *block, size_t length, GError **error);
unsigned library_xml_error_line(const LibraryXml *parser);
