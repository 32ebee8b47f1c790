/* What an XML file is read as: the start of an element, text, and the end of an element. */
#pragma once

#include "base/error.h"

enum { XML_MOST_DEPTH = 256 };

typedef struct {
    const char *name;
    const char *value;
} XmlAttribute;

/* Lent until the handler returns. */
typedef struct {
    const XmlAttribute *attributes;
    size_t count;
} XmlElement;

/* An element's name is lent until its end has been handled. Text may come in any number of pieces. A handler
 * that fails sets the error, and the file and line are added to it. */
typedef struct {
    bool (*start)(void *data, const char *name, const XmlElement *element, GError **error);
    void (*text)(void *data, const char *text, size_t length);
    bool (*end)(void *data, GError **error);
    void *data;
} XmlHandler;

/* NULL if there is no such attribute. */
static inline const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (size_t i = 0; i < element->count; i++) {
        const XmlAttribute *attribute = &element->attributes[i];
        if (*attribute->name == *name && g_str_equal(attribute->name, name))
            return attribute->value;
    }
    return NULL;
}
