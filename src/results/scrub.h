/* Stock runners write characters that XML forbids, and bytes that are not UTF-8. The scrubber spells each
 * one as pytest does ("#x1B"), so that the file parses, names that differ stay different, and a name is the
 * same in JSON as in XML. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Tells which escapes can stand for such a character. */
typedef enum {
    SCRUB_XML,
    SCRUB_XML_ENCODED, /* bytes over 127 belong to a declared encoding, and are left alone */
    SCRUB_JSON,
    SCRUB_PLAIN,
} ScrubSyntax;

typedef struct {
    ScrubSyntax syntax;
    GString *held; /* the end of the last block, which the next one may complete */
    GString *out;
} Scrubber;

Scrubber scrubber_new(ScrubSyntax syntax);
void scrubber_clear(Scrubber *scrubber);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scrubber, scrubber_clear)

/* Whether this character may be in an XML file. */
bool xml_allows(guint64 c);

/* Leaves the scrubbed block in `out`. A block of length 0 is the end. */
void scrubber_feed(Scrubber *scrubber, const char *block, size_t length);
