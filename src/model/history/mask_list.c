#include "model/history/mask_list.h"

#include "base/clock.h"
#include "base/size.h"

#include <zstd.h>

enum { MOST_MEBIBYTES = 256, QUICKEST_COMPRESSION = 1, GUESSED_PATTERNS_OF_MARK = 2 };

/* Indexed by kind; ends with NULL. */
static const char *const pattern_words[] = {
    [PATTERN_EXACT] = "exact",
    [PATTERN_CASELESS] = "caseless",
    [PATTERN_SUBSTRING] = "substring",
    [PATTERN_GLOB] = "glob",
    [PATTERN_RANGE] = "range",
    [PATTERN_REGEX] = "regex",
    NULL,
};

static void write_field(GString *out, const char *word, const char *value)
{
    g_string_append_c(out, '\t');
    g_string_append(out, word);
    g_string_append_c(out, '=');
    while (*value) {
        size_t plain = strcspn(value, "\\\t\n");
        g_string_append_len(out, value, (gssize)plain);
        value += plain;
        if (*value) {
            g_string_append_printf(out, "\\%03o", (unsigned)*value);
            value++;
        }
    }
}

static void write_selector(GString *out, const Selector *selector)
{
    for (guint i = 0; i < selector->clauses->len; i++) {
        const Clause *clause = selector_at(selector, i);
        write_field(out, "facet", clause->key);
        for (guint j = 0; j < clause->patterns->len; j++) {
            const Pattern *pattern = clause->patterns->pdata[j];
            write_field(out, pattern_words[pattern->kind], pattern->text);
        }
    }
}

static void write_entry(GString *out, const Entry *entry)
{
    g_string_append(out, expect_names[entry->expect]);
    write_selector(out, entry->match);
    for (guint i = 0; i < entry->excepts->len; i++) {
        write_field(out, "except", "");
        write_selector(out, entry->excepts->pdata[i]);
    }
    if (entry->when) {
        g_autofree char *when = condition_print(entry->when);
        write_field(out, "when", when);
    }
    if (entry->dates.added)
        write_field(out, "added", entry->dates.added);
    if (entry->mark)
        write_field(out, entry->mark->form == MARK_ON_PARAMETERS ? "param" : "mark", entry->mark->key);
    g_string_append_c(out, '\n');
}

GBytes *mask_list_of(const Registry *registry)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < registry->entries->len; i++)
        if (entry_excuses_failures(registry->entries->pdata[i]))
            write_entry(text, registry->entries->pdata[i]);
    size_t room = ZSTD_compressBound(text->len);
    g_autofree void *frame = g_malloc(room);
    size_t size = ZSTD_compress(frame, room, text->str, text->len, QUICKEST_COMPRESSION);
    return ZSTD_isError(size) ? NULL : g_bytes_new(frame, size);
}

char **mask_list_lines(GBytes *list)
{
    gsize size;
    const void *frame = g_bytes_get_data(list, &size);
    /* Its values for a bad frame are the highest numbers. */
    guint64 length = ZSTD_getFrameContentSize(frame, size);
    if (length > (guint64)MOST_MEBIBYTES * MEBIBYTE)
        return NULL;
    g_autofree char *text = g_malloc0(length + 1);
    if (ZSTD_decompress(text, length, frame, size) != length || strlen(text) != length)
        return NULL;
    if (g_str_has_suffix(text, "\n"))
        text[length - 1] = '\0';
    return g_strsplit(text, "\n", -1);
}

typedef struct {
    Entry *entry;
    Selector *selector; /* the one that patterns are added to */
    const char *facet;  /* interned; NULL before the selector's first */
} LineReader;

static bool read_pattern(LineReader *reader, const char *word, const char *value)
{
    int kind = choose_word("pattern", word, pattern_words, NULL);
    if (kind < 0 || !reader->facet)
        return false;
    g_autoptr(Pattern) pattern = pattern_new((PatternKind)kind, value, NULL);
    if (pattern)
        selector_add_pattern(reader->selector, reader->facet, pattern);
    return pattern != NULL;
}

/* mark_runs_apply() builds on the tests that the loader guessed. */
static bool read_mark(Entry *entry, MarkForm form, const char *key)
{
    const Clause *guess = selector_clause(entry->match, "test");
    guint needed = form == MARK_ON_PARAMETERS ? 1 : GUESSED_PATTERNS_OF_MARK;
    if (entry->mark || !guess || guess->patterns->len < needed)
        return false;
    entry->mark = source_mark_new();
    entry->mark->form = form;
    entry->mark->key = g_strdup(key);
    return true;
}

static bool read_field(LineReader *reader, const char *word, const char *value)
{
    Entry *entry = reader->entry;
    if (g_str_equal(word, "facet")) {
        reader->facet = g_intern_string(value);
        return true;
    }
    if (g_str_equal(word, "except")) {
        reader->selector = selector_new();
        reader->facet = NULL;
        g_ptr_array_add(entry->excepts, reader->selector);
        return true;
    }
    if (g_str_equal(word, "when"))
        return !entry->when && entry_set_when(entry, value, NULL);
    if (g_str_equal(word, "added"))
        return clock_parse_day(value, &entry->dates.added_at);
    if (g_str_equal(word, "mark"))
        return read_mark(entry, MARK_ON_DEFINITION, value);
    if (g_str_equal(word, "param"))
        return read_mark(entry, MARK_ON_PARAMETERS, value);
    return read_pattern(reader, word, value);
}

Entry *mask_list_read_entry(const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "\t", -1);
    int expect = fields[0] ? choose_word("expect", fields[0], expect_names, NULL) : -1;
    if (expect < 0)
        return NULL;
    g_autoptr(Entry) entry = entry_new((Expect)expect, MASK_LIST_FILE, 0);
    LineReader reader = {.entry = entry, .selector = entry->match};
    for (char **field = fields + 1; *field; field++) {
        char *equals = strchr(*field, '=');
        if (!equals || g_str_has_suffix(equals, "\\"))
            return NULL;
        *equals = '\0';
        g_autofree char *value = g_strcompress(equals + 1);
        if (!read_field(&reader, *field, value))
            return NULL;
    }
    return g_steal_pointer(&entry);
}
