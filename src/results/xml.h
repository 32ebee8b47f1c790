/* Streams an XML file through libxml2 as start, text and end events. No DTD, entity or network is used. */
#pragma once

#include "results/stream.h"

typedef struct XmlElement XmlElement;

/* A handler that fails sets the error, and the file and line are added to it. */
typedef struct {
    bool (*start)(void *data, const char *name, const XmlElement *element, GError **error);
    void (*text)(void *data, const char *text, size_t length);
    bool (*end)(void *data, GError **error);
} XmlHandler;

bool xml_is_meant(const char *head, size_t length);
bool xml_parse(Stream *stream, const XmlHandler *handler, void *data, GError **error);

/* Lends the value until the handler returns; NULL if there is no such attribute. */
const char *xml_attribute(const XmlElement *element, const char *name);
/* The name of each attribute in turn, then NULL. */
const char *xml_attribute_name(const XmlElement *element, size_t index);
