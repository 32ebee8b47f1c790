/* The functions that read return the end of what they read. They return NULL, and have told the handler
 * nothing, if it is not plain or is cut off by the NUL at the end of the text. */
#include "results/xml_plain.h"

#include "base/lanes.h"
#include "results/scrub.h"

enum {
    NAME_ROOM = 3 * LANE_COUNT,
    MOST_ATTRIBUTES = 32,
    MOST_REFERENCE_DIGITS = 7,
    MOST_CHARACTER_BYTES = 4
};

typedef struct {
    char name[NAME_ROOM];
    size_t name_length;
    const char *uncounted_start; /* NULL once `line` is known */
    unsigned line;
} OpenElement;

struct PlainXml {
    const XmlHandler *handler;
    GString *unread;
    GString *room; /* for the names and values of one tag's attributes */
    OpenElement open[XML_MOST_DEPTH];
    unsigned depth;
    unsigned line;
    GError *error;
};

typedef struct {
    XmlAttribute attributes[MOST_ATTRIBUTES];
    size_t count;
    char *out; /* where the next name or value goes */
} StartTag;

PlainXml *plain_xml_new(const XmlHandler *handler)
{
    PlainXml *plain = g_new0(PlainXml, 1);
    plain->handler = handler;
    plain->unread = g_string_new(NULL);
    plain->room = g_string_new(NULL);
    plain->line = 1;
    return plain;
}

void plain_xml_free(PlainXml *plain)
{
    g_string_free(plain->unread, TRUE);
    g_string_free(plain->room, TRUE);
    g_free(plain);
}

static const char *skip_spaces(const char *at)
{
    while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
        at++;
    return at;
}

/* A colon is left out, since it brings in namespaces. */
static Lanes continue_name(Lanes lanes)
{
    Lanes in_lower_case = lanes | 0x20;
    Lanes are_letters = (in_lower_case >= 'a') & (in_lower_case <= 'z');
    Lanes are_digits = (lanes >= '0') & (lanes <= '9');
    return are_letters | are_digits | (lanes == '_') | (lanes == '-') | (lanes == '.');
}

/* Copies it to `out`, which has room for NAME_ROOM bytes, and ends it with a NUL. */
static const char *read_name(const char *at, char *out)
{
    if (!g_ascii_isalpha(*at))
        return NULL;
    for (size_t start = 0; start < NAME_ROOM; start += LANE_COUNT) {
        memcpy(out + start, at + start, LANE_COUNT);
        size_t length = start + lanes_first(~continue_name(lanes_at(at + start)));
        if (length < start + LANE_COUNT) {
            out[length] = '\0';
            return at + length;
        }
    }
    return NULL;
}

/* `at` is after the "&#". */
static const char *read_character_number(const char *at, gunichar *character)
{
    int base = 10;
    if (*at == 'x') {
        base = 16;
        at++;
    }
    *character = 0;
    for (int digits = 0; *at != ';'; digits++, at++) {
        int digit = g_ascii_xdigit_value(*at);
        if (digit < 0 || digit >= base || digits == MOST_REFERENCE_DIGITS)
            return NULL;
        *character = *character * (gunichar)base + (gunichar)digit;
    }
    return xml_allows(*character) ? at + 1 : NULL;
}

static const char *read_reference(const char *at, gunichar *character)
{
    static const struct {
        const char *spelling;
        size_t length;
        char character;
    } entities[] = {
        {"&lt;", 4, '<'}, {"&gt;", 4, '>'}, {"&amp;", 5, '&'}, {"&quot;", 6, '"'}, {"&apos;", 6, '\''},
    };
    if (at[1] == '#')
        return read_character_number(at + 2, character);
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        if (at[1] == entities[i].spelling[1] && strncmp(at, entities[i].spelling, entities[i].length) == 0) {
            *character = (gunichar)entities[i].character;
            return at + entities[i].length;
        }
    }
    return NULL;
}

static const char *read_value(const char *at, StartTag *tag)
{
    char quote = *at;
    if (quote != '"' && quote != '\'')
        return NULL;
    at++;
    while (at) {
        size_t length = lanes_span(at, quote, '&', '<');
        tag->out = mempcpy(tag->out, at, length);
        at += length;
        if (*at == quote) {
            *tag->out++ = '\0';
            return at + 1;
        }
        gunichar character = ' ';
        if (*at == '&')
            at = read_reference(at, &character);
        else if (*at == '\t' || *at == '\n')
            at++;
        else
            return NULL;
        if (at)
            tag->out += g_unichar_to_utf8(character, tag->out);
    }
    return NULL;
}

static const char *read_attribute(const char *at, StartTag *tag)
{
    char *name = tag->out;
    const char *name_end = read_name(at, name);
    if (!name_end || *name_end != '=' || tag->count == MOST_ATTRIBUTES)
        return NULL;
    XmlElement so_far = {.attributes = tag->attributes, .count = tag->count};
    bool declares_namespace = *name == 'x' && g_str_equal(name, "xmlns");
    if (declares_namespace || xml_attribute(&so_far, name))
        return NULL;
    tag->out += name_end - at + 1;
    tag->attributes[tag->count++] = (XmlAttribute){.name = name, .value = tag->out};
    return read_value(name_end + 1, tag);
}

/* Ends at the ">" or "/>". */
static const char *read_attributes(const char *at, StartTag *tag)
{
    while (at) {
        const char *next = skip_spaces(at);
        if (next[0] == '>' || (next[0] == '/' && next[1] == '>'))
            return next;
        if (next == at)
            return NULL;
        at = read_attribute(next, tag);
    }
    return NULL;
}

static const char *read_start_tag(PlainXml *plain, const char *start)
{
    if (plain->depth == XML_MOST_DEPTH)
        return NULL;
    OpenElement *open = &plain->open[plain->depth];
    const char *name_end = read_name(start + 1, open->name);
    StartTag tag;
    tag.count = 0;
    tag.out = plain->room->str;
    const char *end = read_attributes(name_end, &tag);
    if (!end)
        return NULL;
    bool is_empty = *end == '/';
    if (is_empty && plain->depth == 0)
        return NULL;
    const XmlHandler *handler = plain->handler;
    XmlElement element = {.attributes = tag.attributes, .count = tag.count};
    if (!handler->start(handler->data, open->name, &element, &plain->error))
        return end;
    if (is_empty) {
        handler->end(handler->data, &plain->error);
        return end + strlen("/>");
    }
    open->name_length = (size_t)(name_end - start - 1);
    open->uncounted_start = start;
    plain->depth++;
    return end + strlen(">");
}

static const char *read_end_tag(PlainXml *plain, const char *at)
{
    const OpenElement *open = &plain->open[plain->depth - 1];
    const char *name = at + strlen("</");
    if (plain->depth == 1 || strncmp(name, open->name, open->name_length) != 0 ||
        name[open->name_length] != '>')
        return NULL;
    plain->depth--;
    plain->handler->end(plain->handler->data, &plain->error);
    return name + open->name_length + strlen(">");
}

static void give_text(const PlainXml *plain, const char *text, size_t length)
{
    plain->handler->text(plain->handler->data, text, length);
}

static const char *read_cdata(const PlainXml *plain, const char *at)
{
    if (!g_str_has_prefix(at, "<![CDATA["))
        return NULL;
    const char *text = at + strlen("<![CDATA[");
    const char *end = strstr(text, "]]>");
    /* Versions of libxml2 differ on a carriage return here. */
    if (!end || memchr(text, '\r', (size_t)(end - text)))
        return NULL;
    give_text(plain, text, (size_t)(end - text));
    return end + strlen("]]>");
}

static const char *read_reference_in_text(const PlainXml *plain, const char *at)
{
    gunichar character;
    char bytes[MOST_CHARACTER_BYTES];
    const char *end = read_reference(at, &character);
    if (end)
        give_text(plain, bytes, (size_t)g_unichar_to_utf8(character, bytes));
    return end;
}

/* "]]>" is forbidden in text. */
static bool may_start_cdata_end(const char *at)
{
    if (at[0] != ']')
        return false;
    return !at[1] || (at[1] == ']' && (!at[2] || at[2] == '>'));
}

static const char *read_text(const PlainXml *plain, const char *at)
{
    if (may_start_cdata_end(at))
        return NULL;
    size_t length = 0;
    do
        length += 1 + lanes_span(at + length + 1, '<', '&', ']');
    while (at[length] == '\n' || at[length] == '\t');
    if (!at[length])
        return NULL;
    give_text(plain, at, length);
    return at + length;
}

static const char *read_content(PlainXml *plain, const char *at)
{
    switch (*at) {
    case '\0': return NULL;
    case '&': return read_reference_in_text(plain, at);
    case '\r': return at[1] == '\n' ? at + 1 : NULL;
    case '<':
        if (at[1] == '/')
            return read_end_tag(plain, at);
        if (at[1] == '!')
            return read_cdata(plain, at);
        return read_start_tag(plain, at);
    default: return read_text(plain, at);
    }
}

static const char *read_declaration(const char *at)
{
    static const char *const plain_form = "^<\\?xml version=(['\"])1\\.0\\1( encoding=\\1(?i:utf-8)\\1)?"
                                          "( standalone=\\1(yes|no)\\1)? ?\\?$";
    const char *end = strchr(at, '>');
    if (!end)
        return NULL;
    g_autofree char *declaration = g_strndup(at, (size_t)(end - at));
    if (!g_regex_match_simple(plain_form, declaration, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
        return NULL;
    return end + 1;
}

/* All up to the end of the root's start tag. */
static const char *read_opening(PlainXml *plain, const char *at)
{
    if (g_str_has_prefix(at, "<?"))
        at = read_declaration(at);
    if (!at)
        return NULL;
    at = skip_spaces(at);
    return *at == '<' ? read_start_tag(plain, at) : NULL;
}

static unsigned count_line_ends(const char *at, const char *end)
{
    unsigned count = 0;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count++;
    return count;
}

/* Lines are counted only here, which is quicker than doing so at every step. */
static void drop_up_to(PlainXml *plain, const char *end)
{
    const char *counted = plain->unread->str;
    for (unsigned level = 0; level < plain->depth; level++) {
        OpenElement *open = &plain->open[level];
        if (!open->uncounted_start)
            continue;
        plain->line += count_line_ends(counted, open->uncounted_start);
        open->line = plain->line;
        counted = g_steal_pointer(&open->uncounted_start);
    }
    plain->line += count_line_ends(counted, end);
    g_string_erase(plain->unread, 0, end - plain->unread->str);
}

bool plain_xml_feed(PlainXml *plain, const char *block, size_t length, GError **error)
{
    g_string_append_len(plain->unread, block, (gssize)length);
    lanes_pad(plain->unread);
    /* No name or value is longer than its spelling. */
    g_string_set_size(plain->room, plain->unread->len + NAME_ROOM);
    const char *at = plain->unread->str;
    while (!plain->error) {
        const char *next = plain->depth ? read_content(plain, at) : read_opening(plain, at);
        if (!next)
            break;
        at = next;
    }
    drop_up_to(plain, at);
    if (!plain->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&plain->error));
    return false;
}

const GString *plain_xml_unread(const PlainXml *plain)
{
    return plain->unread;
}

unsigned plain_xml_line(const PlainXml *plain)
{
    return plain->line;
}

unsigned plain_xml_depth(const PlainXml *plain)
{
    return plain->depth;
}

const char *plain_xml_open_element(const PlainXml *plain, unsigned level, unsigned *line)
{
    *line = plain->open[level].line;
    return plain->open[level].name;
}
