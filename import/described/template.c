#include "import/described/template.h"

#include "model/match/bounded_regex.h"

typedef struct {
    const char *at;
    const Facets *fields;
    GString *out;
    guint fields_used;
} RegexWriter;

static bool write_choice(RegexWriter *writer);

static void skip_class(RegexWriter *writer)
{
    const char *at = writer->at + 1;
    at += *at == '^';
    at += *at == ']';
    while (*at && *at != ']')
        at += *at == '\\' && at[1] ? 2 : 1;
    writer->at = at + (*at == ']');
}

static bool write_class(RegexWriter *writer)
{
    const char *start = writer->at;
    skip_class(writer);
    g_autofree char *class = g_strndup(start, (size_t)(writer->at - start));
    bool has_blank = strchr(class, ' ') || strstr(class, "\\s");
    if (class[1] == '^' || (!has_blank && class[1] == '\\'))
        return false;
    g_string_append_c(writer->out, has_blank ? ' ' : class[1]);
    return true;
}

static bool write_escape(RegexWriter *writer)
{
    static const char letters[] = "shtn";
    static const char meanings[] = "  \t\n";
    char letter = writer->at[1];
    writer->at += letter ? 2 : 1;
    if (letter && strchr(letters, letter))
        g_string_append_c(writer->out, meanings[strchr(letters, letter) - letters]);
    else if (g_ascii_ispunct(letter) || letter == ' ')
        g_string_append_c(writer->out, letter);
    else
        return letter && strchr("bAZz", letter);
    return true;
}

/* Steps over what is left of a group. */
static void pass_group(RegexWriter *writer)
{
    RegexWriter silent = *writer;
    g_autoptr(GString) discarded = g_string_new(NULL);
    silent.out = discarded;
    write_choice(&silent);
    writer->at = silent.at;
}

static bool write_group(RegexWriter *writer)
{
    static GRegex *named;
    if (!named)
        named = g_regex_new("^\\(\\?(?:P?<|')(\\w+)[>']", 0, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    bool is_written = true;
    if (g_regex_match(named, writer->at, 0, &found)) {
        g_autofree char *name = g_match_info_fetch(found, 1);
        const char *value = facets_get(writer->fields, name);
        is_written = value != NULL;
        writer->fields_used += is_written;
        g_string_append(writer->out, is_written ? value : "");
        writer->at = strpbrk(writer->at + strlen("(?<") + 1, ">'") + 1;
        pass_group(writer);
    } else if (writer->at[1] == '?' && writer->at[2] != ':' && writer->at[2] != '>') {
        /* A flag or a lookaround writes nothing. */
        writer->at += strlen("(?");
        pass_group(writer);
    } else {
        writer->at += writer->at[1] == '?' ? strlen("(?:") : 1;
        is_written = write_choice(writer);
    }
    writer->at += *writer->at == ')';
    return is_written;
}

static bool write_atom(RegexWriter *writer)
{
    char symbol = *writer->at;
    if (symbol == '(')
        return write_group(writer);
    if (symbol == '[')
        return write_class(writer);
    if (symbol == '\\')
        return write_escape(writer);
    writer->at++;
    if (symbol != '^' && symbol != '$')
        g_string_append_c(writer->out, symbol);
    return symbol != '.';
}

static bool write_sequence(RegexWriter *writer)
{
    bool is_written = true;
    while (*writer->at && !strchr("|)", *writer->at)) {
        size_t length = writer->out->len;
        guint fields_used = writer->fields_used;
        bool has_atom = write_atom(writer);
        bool is_optional = *writer->at == '?' || *writer->at == '*';
        writer->at += strspn(writer->at, "?*+");
        if (is_optional && (!has_atom || writer->fields_used == fields_used)) {
            g_string_truncate(writer->out, length);
            writer->fields_used = fields_used;
        } else {
            is_written &= has_atom;
        }
    }
    return is_written;
}

/* The first alternative that can be written. */
static bool write_choice(RegexWriter *writer)
{
    size_t length = writer->out->len;
    bool is_written = write_sequence(writer);
    while (*writer->at == '|') {
        writer->at++;
        if (is_written) {
            pass_group(writer);
        } else {
            g_string_truncate(writer->out, length);
            is_written = write_sequence(writer);
        }
    }
    return is_written;
}

static char *fill_in(const char *write, const Facets *fields)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = write; *at; at++) {
        size_t length = *at == '{' ? strspn(at + 1, G_CSET_a_2_z "_") : 0;
        if (!length || at[length + 1] != '}') {
            g_string_append_c(out, *at);
            continue;
        }
        g_autofree char *name = g_strndup(at + 1, length);
        if (!facets_get(fields, name))
            return NULL;
        g_string_append(out, facets_get(fields, name));
        at += length + 1;
    }
    return g_strdup(out->str);
}

char *template_fill(const ListPart *part, const Facets *fields)
{
    if (part->write)
        return fill_in(part->write, fields);
    if (!part->pattern)
        return g_strdup(facets_get(fields, "test"));
    g_autoptr(GString) out = g_string_new(NULL);
    RegexWriter writer = {.at = regex_text(part->pattern), .fields = fields, .out = out};
    return write_choice(&writer) ? g_strdup(out->str) : NULL;
}
