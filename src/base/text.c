#include "base/text.h"

enum { LONGEST_COMPARED = 300 };

bool text_starts_with_any(const char *text, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (g_str_has_prefix(text, *prefixes))
            return true;
    return false;
}

int text_compare_indirect(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int compare_keys(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

void texts_add_once(GPtrArray *texts, char *text)
{
    if (g_ptr_array_find_with_equal_func(texts, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(texts, text);
}

void texts_drop_repeats(GPtrArray *texts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gsize count;
    g_autofree char **all = (char **)g_ptr_array_steal(texts, &count);
    for (gsize i = 0; i < count; i++) {
        if (g_hash_table_contains(seen, all[i])) {
            g_free(all[i]);
            continue;
        }
        g_hash_table_add(seen, all[i]);
        g_ptr_array_add(texts, all[i]);
    }
}

bool texts_sorted_have(const GPtrArray *texts, const char *text)
{
    return texts->len &&
           bsearch((const void *)&text, texts->pdata, texts->len, sizeof text, text_compare_indirect);
}

GTree *text_tree_new(GDestroyNotify free_value)
{
    return g_tree_new_full(compare_keys, NULL, g_free, free_value);
}

/* Edit distance that ignores case and counts a swap of neighbours as one edit. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        size_t *above = rows[(i + 2) % 3];
        size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            row[j] = MIN(above[j - 1] + differ, MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *text_nearest(const char *word, const char *const *candidates)
{
    size_t length = strlen(word);
    size_t allowed = MAX(2, length / 3);
    size_t best = allowed + 1;
    const char *nearest = NULL;
    for (; *candidates && length <= LONGEST_COMPARED; candidates++) {
        size_t other = strlen(*candidates);
        size_t distance = best;
        if (other <= LONGEST_COMPARED && MAX(length, other) - MIN(length, other) < best)
            distance = edit_distance(word, length, *candidates, other);
        if (length >= 3 && g_str_has_prefix(*candidates, word))
            distance = MIN(distance, allowed);
        if (distance < best && distance < MAX(length, other)) {
            best = distance;
            nearest = *candidates;
        }
    }
    return nearest;
}

static bool reorders_text(gunichar c)
{
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

bool text_is_unprintable(gunichar c)
{
    return g_unichar_iscntrl(c) || reorders_text(c);
}

char *text_on_one_line(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *line = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!g_unichar_isspace(c) && !text_is_unprintable(c))
            g_string_append_unichar(line, c);
        else if (!g_str_has_suffix(line->str, " "))
            g_string_append_c(line, ' ');
    }
    return g_strstrip(g_string_free(line, FALSE));
}

void text_append_printable(GString *out, const char *text)
{
    while (*text) {
        gunichar c = g_utf8_get_char_validated(text, -1);
        if (c >= (gunichar)-2) {
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
            text++;
            continue;
        }
        if (c == '\n')
            g_string_append(out, "\\n");
        else if (c == '\t')
            g_string_append_c(out, ' ');
        else if (g_unichar_iscntrl(c))
            g_string_append_printf(out, "\\x%02x", c);
        else if (reorders_text(c))
            g_string_append_printf(out, "\\u%04x", c);
        else
            g_string_append_unichar(out, c);
        text = g_utf8_next_char(text);
    }
}

char *text_summary(const char *text, size_t most)
{
    text += strspn(text, " \t\r\n");
    char *line = g_strchomp(g_utf8_make_valid(text, (gssize)strcspn(text, "\r\n")));
    if ((size_t)g_utf8_strlen(line, -1) <= most)
        return line;
    *g_utf8_offset_to_pointer(line, (glong)most - 1) = '\0';
    char *cut = g_strconcat(line, "…", NULL);
    g_free(line);
    return cut;
}

size_t text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar c = g_utf8_get_char(text);
        if (g_unichar_iszerowidth(c))
            continue;
        width += g_unichar_iswide(c) ? 2 : 1;
    }
    return width;
}

unsigned text_line_at(const char *text, size_t offset)
{
    unsigned line = 1;
    for (size_t i = 0; i < offset; i++)
        if (text_is_line_end(text + i))
            line++;
    return line;
}

char *text_with_lf(const char *text)
{
    GString *plain = g_string_sized_new(strlen(text));
    for (const char *at = text; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            g_string_append_c(plain, *at);
    return g_string_free(plain, FALSE);
}

char **text_lines(const char *text)
{
    GPtrArray *lines = g_ptr_array_new();
    text = text_skip_bom(text);
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        g_ptr_array_add(lines, g_strndup(text, length));
        text += length;
        if (*text == '\r')
            text++;
        if (*text == '\n')
            text++;
    }
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, FALSE);
}

char *text_script_word(const char *word)
{
    static const char safe[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.,/:=@+";
    bool is_safe = *word && strspn(word, safe) == strlen(word);
    return is_safe ? g_strdup(word) : g_shell_quote(word);
}

char *text_shell_word(const char *word)
{
    g_autofree char *quoted = text_script_word(word);
    GString *out = g_string_new(NULL);
    guint hashes = 0;
    for (const char *at = quoted; *at;) {
        gunichar c = g_utf8_get_char_validated(at, -1);
        bool is_valid = c < (gunichar)-2;
        const char *next = is_valid ? g_utf8_next_char(at) : at + 1;
        if (c == '#')
            hashes++;
        /* Empty quotes keep `##[` apart, which a log would obey. */
        if (c == '[' && hashes >= 2)
            g_string_append(out, "''");
        for (; at < next; at++) {
            if (is_valid && !text_is_unprintable(c))
                g_string_append_c(out, *at);
            else
                g_string_append_printf(out, "'$'\\%03o''", (unsigned char)*at);
        }
    }
    return g_string_free(out, FALSE);
}

void text_append_argument(GString *command, const char *flag, const char *value)
{
    if (!value)
        return;
    g_autofree char *quoted = text_shell_word(value);
    if (flag)
        g_string_append_printf(command, " %s", flag);
    g_string_append_printf(command, " %s", quoted);
}

void text_keep_end(GString *text, size_t most)
{
    if (text->len > most)
        g_string_erase(text, 0, (gssize)(text->len - most));
}

char *text_shell_command(const GPtrArray *words)
{
    GString *command = g_string_new(NULL);
    for (guint i = 0; i < words->len; i++) {
        g_autofree char *word = text_shell_word(words->pdata[i]);
        g_string_append_printf(command, "%s%s", i > 0 ? " " : "", word);
    }
    return g_string_free(command, FALSE);
}
