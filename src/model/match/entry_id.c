/* Derived ids are in users' scripts and histories, so their values must never change. */
#include "base/digest.h"
#include "model/match/entry.h"

enum { SLUG_LENGTH = 36, HASH_LENGTH = 6, USUAL_FIELDS_LENGTH = 255 };

typedef struct {
    char text[SLUG_LENGTH + 1 + HASH_LENGTH];
    size_t length;
} Slug;

static void append_dash(Slug *slug)
{
    if (slug->length > 0 && slug->text[slug->length - 1] != '-')
        slug->text[slug->length++] = '-';
}

static void append_words(Slug *slug, const char *text)
{
    const char *separator = strstr(text, "::");
    if (separator)
        text = separator + strlen("::");
    else if (*text == '^')
        text++;
    if (g_str_has_prefix(text, "test_"))
        text += strlen("test_");
    for (; *text && slug->length < SLUG_LENGTH; text++) {
        if (g_ascii_isalnum(*text) || *text == '_')
            slug->text[slug->length++] = *text;
        else
            append_dash(slug);
    }
    append_dash(slug);
}

/* Of three fields, each with its last NUL. */
static Digest digest_entry(const Entry *entry)
{
    g_autoptr(GString) fields = g_string_sized_new(USUAL_FIELDS_LENGTH);
    g_string_append(fields, expect_names[entry->expect]);
    g_string_append_c(fields, '\0');
    selector_append_description(entry->match, fields);
    g_string_append_c(fields, '\0');
    if (entry->when_text)
        g_string_append(fields, entry->when_text);
    return digest_bytes(fields->str, fields->len + 1);
}

char *entry_derive_id(const Entry *entry)
{
    Slug slug = {0};
    for (guint i = 0; i < entry->match->clauses->len; i++)
        append_words(&slug, ((Pattern *)selector_at(entry->match, i)->patterns->pdata[0])->text);
    Digest digest = digest_entry(entry);
    memcpy(slug.text + slug.length, digest.hex, HASH_LENGTH);
    return g_strndup(slug.text, slug.length + HASH_LENGTH);
}
