/* String helpers that GLib lacks. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define UTF8_BOM "\xEF\xBB\xBF"

static inline bool text_is_empty(const char *text)
{
    return !text || !*text;
}

static inline const char *text_or(const char *text, const char *fallback)
{
    return text_is_empty(text) ? fallback : text;
}

static inline const char *text_plural(size_t count, const char *one, const char *many)
{
    return count == 1 ? one : many;
}

static inline const char *text_skip_bom(const char *text)
{
    return g_str_has_prefix(text, UTF8_BOM) ? text + strlen(UTF8_BOM) : text;
}

bool text_starts_with_any(const char *text, const char *const *prefixes);
/* For sorting an array of strings. */
int text_compare_indirect(const void *a, const void *b);
/* Adds the text, which it takes, to an array that frees its items, unless an equal one is there. */
void texts_add_once(GPtrArray *texts, char *text);
/* The same for a long array, after all is added. The texts that go are freed with g_free(). */
void texts_drop_repeats(GPtrArray *texts);
/* For texts in the order of text_compare_indirect(). */
bool texts_sorted_have(const GPtrArray *texts, const char *text);
/* A map in the order of its keys, which are strings that it frees. */
GTree *text_tree_new(GDestroyNotify free_value);
/* The candidate that `word` is most likely a misspelling of, or NULL. */
const char *text_nearest(const char *word, const char *const *candidates);
/* A control character or a direction override. */
bool text_is_unprintable(gunichar c);
/* Appends `text` with control characters, direction overrides and invalid bytes spelt out. */
void text_append_printable(GString *out, const char *text);
/* Valid UTF-8 with one space for each run of blanks, unprintable characters and line ends of any language. */
char *text_on_one_line(const char *text);
/* The first line that is not blank, cut with an ellipsis to at most `most` characters. */
char *text_summary(const char *text, size_t most);
/* Drops all but the last `most` bytes. */
void text_keep_end(GString *text, size_t most);
/* The number of terminal columns that printable text takes. */
size_t text_width(const char *text);
/* Whether this is the last byte of an LF, a CRLF or a lone CR. */
static inline bool text_is_line_end(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* The 1-based line that holds byte `offset`. */
unsigned text_line_at(const char *text, size_t offset);
/* With LF for each CRLF, as git stages a text under autocrlf. */
char *text_with_lf(const char *text);
/* Splits at LF, CRLF or CR, after a byte order mark. */
char **text_lines(const char *text);
/* `word` as one word of a script for any sh, quoted only if it has to be. */
char *text_script_word(const char *word);
/* The same for a command that is shown: printing leaves it as it is. Unprintable bytes become $'\ooo'. */
char *text_shell_word(const char *word);
/* The words as they would be typed. */
char *text_shell_command(const GPtrArray *words);
/* " --flag value" for a shell, or nothing without a value. `flag` may be NULL. */
void text_append_argument(GString *command, const char *flag, const char *value);
